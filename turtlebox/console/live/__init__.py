"""The Live page, and its list of this stream's orders."""
