"""A designer's questions, each from odds to a typed result. Nothing here writes a sentence."""
