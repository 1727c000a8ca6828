"""To do: all that waits for the streamer, and the matching of shop rows to typed orders."""
