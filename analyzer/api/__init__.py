"""The public functions. They return data, and never print or exit."""
