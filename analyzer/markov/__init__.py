"""Markov chains, and best play in games of chance, on numpy alone. Nothing here knows the rules of any game."""
