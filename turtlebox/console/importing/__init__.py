"""The dialog that imports order files."""
