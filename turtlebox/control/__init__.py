"""The commands, and what the stage has shown so far. No widgets."""
