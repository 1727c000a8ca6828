"""Stack on air: its commands, its saved game and the timing of its tiles."""
