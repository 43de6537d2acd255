"""Mechanics: what happens in one exchange between two fighters. Duels and gang fights play any of them."""
