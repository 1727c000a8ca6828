"""Sound effects and spoken calls."""
