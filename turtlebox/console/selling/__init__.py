"""Entering orders, the queue, and changes to one order."""
