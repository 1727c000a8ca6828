"""The operator's controls for Stack."""
