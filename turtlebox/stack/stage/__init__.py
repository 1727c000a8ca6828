"""Stack on the stage."""
