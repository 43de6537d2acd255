"""The worked games that ship with the product. The first line of each file says what it is."""

from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import NamedTuple

STARTERS = files("analyzer.files") / "starters"


class Example(NamedTuple):
    file: Traversable
    about: str
    has_steps: bool


def examples() -> dict[str, Example]:
    """Return the examples by name. Those with a mechanic of their own come last."""
    found = {}
    for file in (STARTERS / "examples").iterdir():
        text = file.read_text("utf-8")
        first_line = text.partition("\n")[0]
        found[file.name.removesuffix(".toml")] = Example(file, first_line.strip("# "), "[[steps]]" in text)
    return {name: found[name] for name in sorted(found, key=lambda name: (found[name].has_steps, name))}
