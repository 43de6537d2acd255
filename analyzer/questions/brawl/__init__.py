"""The questions that only the brawl has: its plans, its actions, and what one turn can do."""
