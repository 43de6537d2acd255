"""A designer's questions about balance, each written once for every game."""
