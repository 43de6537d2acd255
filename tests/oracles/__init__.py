"""Slow, plain rollers of real dice. They share no code with the engines that they check."""
