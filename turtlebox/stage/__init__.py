"""What viewers see and hear."""
