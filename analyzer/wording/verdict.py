"""The type of a verdict, which only this package makes.

An answer, a section of the report and a view of the lab each take their verdict as a `Verdict`, and mypy refuses any
other text there. A contract in pyproject.toml keeps the report and the lab from importing this module to make one.
"""

from typing import NewType

Verdict = NewType("Verdict", str)
"""A sentence or two that answer a designer's question."""
