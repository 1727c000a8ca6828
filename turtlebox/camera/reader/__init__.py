"""From frames to the colours on the mat, in NumPy. No Qt, and no I/O."""
