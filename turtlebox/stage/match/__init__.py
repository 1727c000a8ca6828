"""The turtle game on stage: a pure function of the scene and the time."""
