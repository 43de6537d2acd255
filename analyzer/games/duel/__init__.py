"""The duel: opposed pools of exploding dice."""
