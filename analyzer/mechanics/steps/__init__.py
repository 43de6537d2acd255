"""A designer's own exchange, written as steps. Their text is read as data, and never run."""
