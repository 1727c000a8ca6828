"""The packing list, on screen and on paper."""
