"""Absorbing Markov chains, many at once and on numpy alone. Nothing here knows of any game."""
