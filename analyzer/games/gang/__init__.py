"""Gang fights: a schedule of a mechanic's exchanges, with no map. All of their own rules are house rules."""
