"""Turtle match itself: the table, rules, draws and orders. No Qt and no I/O."""
