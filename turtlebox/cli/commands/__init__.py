"""The commands that need no screen. Each module's `register` adds its own."""
