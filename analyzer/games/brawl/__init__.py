"""The brawl: action points, strikes and holds."""
