"""The SQLite record of every order."""
