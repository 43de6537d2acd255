"""The stock mechanic: opposed pools of exploding dice, with Reach."""
