"""Warbands: gangs that are bought with points, and what they show of the prices."""
