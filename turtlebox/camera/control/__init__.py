"""Where frames come from, and what is entered for them. No widgets."""
