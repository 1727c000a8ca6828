"""The first-launch guide and rehearsal."""
