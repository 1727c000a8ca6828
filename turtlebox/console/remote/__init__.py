"""The settings page for the overlay, remote control and global hotkeys."""
