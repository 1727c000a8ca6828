"""The command table, and the links to other programs: HTTP, chat, global hotkeys and OBS."""
