"""The search that answers viewers' questions."""
