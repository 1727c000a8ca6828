"""The section of Settings for rules, prices and their odds."""
