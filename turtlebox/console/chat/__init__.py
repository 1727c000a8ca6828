"""Chat in the console: connecting, suggestions, free games and unwanted names."""
