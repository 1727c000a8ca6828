"""The command table, and the inputs from outside the console: HTTP and global hotkeys."""
