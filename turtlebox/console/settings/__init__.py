"""The Settings page and its sections. That of the rules is in `rules`."""
