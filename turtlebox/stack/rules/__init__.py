"""Stack, the layered tile game: rules, dealer and solver. No Qt and no I/O."""
