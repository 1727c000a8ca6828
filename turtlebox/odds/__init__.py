"""What a rule set pays out, and what that costs."""
