"""The Shipping page, and what it prints."""
