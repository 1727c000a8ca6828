"""Drawing tools and art that both games use."""
