"""The one object that takes commands, and what it has shown so far. No widgets."""
