"""Stock by colour and prize."""
