"""What every package may use: errors, translation, formatting, money, files and settings."""
