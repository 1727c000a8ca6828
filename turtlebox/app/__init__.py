"""Assembles the app and runs it."""
