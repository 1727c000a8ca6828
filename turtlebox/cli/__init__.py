"""The command line, and the place where the app is assembled."""
