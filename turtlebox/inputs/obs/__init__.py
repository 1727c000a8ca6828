"""Sets up a scene for the stage in OBS, over obs-websocket 5."""
