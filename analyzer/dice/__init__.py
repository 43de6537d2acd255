"""Dice: exact distributions, and unbiased draws from them."""
