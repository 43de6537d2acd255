"""A saved game: its text, under two lines of comment that give the command for the same odds.

When the file is opened again, the same two lines give back its sides.
"""

import re
import shlex
from contextlib import suppress
from itertools import pairwise

from analyzer.laboratory import links, source
from analyzer.laboratory.library import Library
from analyzer.laboratory.links import Link
from analyzer.laboratory.setup import Setup
from analyzer.laboratory.state import FROM_DISK, OWN_KEYS, TEXT
from analyzer.study.effort import DEFAULT_TRIALS

HEADING = "# Save this as balance.toml. In its folder, this command gives the lab's odds:\n#   "
_OPTIONS = ("--set", "--trials", "--seed")


def _quoted(text: str) -> str:
    """Return a text as one word of a command. Double quotation marks suit every shell, so they are used if safe."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return f'"{text}"' if re.fullmatch(r"[\w +,.=:'<>-]*", text) else shlex.quote(text)


def command(setup: Setup) -> str:
    """Return the command that gives the setup's odds."""
    options = []
    if setup.effort.trials != DEFAULT_TRIALS:
        options.append(f"--trials {setup.effort.trials}")
    if setup.effort.seed:
        options.append(f"--seed {setup.effort.seed}")
    texts = [setup.state.a.strip(), setup.state.b.strip()]
    sides = " ".join(map(_quoted, texts))
    if any(text.startswith("-") for text in texts):
        return " ".join(["melee-odds", setup.game.name, *options, "--", sides])
    return " ".join(["melee-odds", setup.game.name, sides, *options])


def heading(setup: Setup) -> str:
    return f"{HEADING}{command(setup)}\n"


def _apart(text: str) -> tuple[str, str]:
    """Return the command in a text's heading, which is empty if it has none, and the text under it."""
    if not text.startswith(HEADING):
        return "", text
    line, _, rest = text.removeprefix(HEADING).partition("\n")
    return line, rest


def file_of(setup: Setup) -> str:
    _, text = _apart(setup.source.text)
    return heading(setup) + text


def _asked_by(line: str) -> dict[str, str]:
    """Return what a saved command asks, by the keys of an address. A line that is no such command asks nothing."""
    with suppress(ValueError):
        _, game, *words = shlex.split(line)
        asked, sides = {"game": game, "trials": str(DEFAULT_TRIALS)}, []
        for earlier, word in pairwise(["", *words]):
            if earlier == "--set":
                path, _, asked[path] = word.partition("=")
            elif earlier in _OPTIONS:
                asked[earlier.removeprefix("--")] = word
            elif word not in (*_OPTIONS, "--"):
                sides.append(word)
        asked["a"], asked["b"] = sides
        return asked
    return {}


def opened(file: str, library: Library) -> Link:
    """Return what the text of a file opens on, or raise BadText."""
    source.read(file)  # Its mistakes are told by the lines of the whole file.
    line, text = _apart(file)
    asked = _asked_by(line)
    if not asked:
        return Link(library.first(FROM_DISK, file))
    setup = library.setup(links.state_of({**asked, "opened": FROM_DISK, TEXT: text}, library))
    if setup.effort.trials == setup.showcase.trials:
        setup = setup.with_state(setup.state.with_values({"trials": ""}))
    return Link(*links.with_sound_settings(setup, {key: raw for key, raw in asked.items() if key not in OWN_KEYS}))
