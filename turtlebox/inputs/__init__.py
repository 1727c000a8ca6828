"""Control from outside the console: HTTP, the browser overlay and global hotkeys."""
