"""Turtlebox: a stage, a console and a ledger for the blind-box game turtle match."""

from turtlebox.game.grid import Grid, GridHandler

__version__ = "0.2.0"
__all__ = ["Grid", "GridHandler", "__version__"]
