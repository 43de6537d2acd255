"""From matchups to tables: seeds, workers, intervals and grids."""
