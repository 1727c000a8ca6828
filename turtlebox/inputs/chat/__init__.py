"""Viewers' commands from a live stream's chat. Turtlebox only reads chat."""
