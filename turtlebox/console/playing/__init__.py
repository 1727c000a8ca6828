"""The controls that play the order on stage."""
