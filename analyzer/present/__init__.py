"""Answers as people read them: sentences and tables, laid out once for the shell, Jupyter, the lab and the report."""
