"""The duel: two fighters repeat a mechanic's exchange until one is out."""
