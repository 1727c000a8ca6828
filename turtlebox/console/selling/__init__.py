"""Entering orders, and changes to one order."""
