"""Reading configs and rosters, and writing result tables."""
