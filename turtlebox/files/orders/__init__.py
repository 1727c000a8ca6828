"""Reads order files: bytes to rows, rows to a table, and the table to a preview of the import."""
