"""What games and mechanics are declared with: settings, gear, columns and matchups."""
