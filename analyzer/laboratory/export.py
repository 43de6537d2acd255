"""The way back from the lab to the command: the game's text with its edits, and the line that gives the same odds."""

import json
import re
import shlex
from contextlib import suppress

from analyzer.errors import InputError
from analyzer.files.key_lines import KeyLines
from analyzer.laboratory import source
from analyzer.laboratory.setup import Setup
from analyzer.model.charts import Chart
from analyzer.model.fields import key
from analyzer.settings.paths import Place
from analyzer.settings.writing import config_text
from analyzer.study.effort import DEFAULT_TRIALS

_HEADING = "# Save this as balance.toml. In its folder, this command gives the lab's odds:\n#   "
_ASSIGNMENT = re.compile(r"(?P<key>[^=]+=\s*).*?(?P<comment>\s+#[^\"]*)?")


def _quoted(text: str) -> str:
    """On one line. Double quotation marks suit every shell, so they are used where they can be."""
    text = "".join(character if character.isprintable() else " " for character in text)
    return f'"{text}"' if re.fullmatch(r"[\w +,.=:'<>-]*", text) else shlex.quote(text)


def command(setup: Setup) -> str:
    state, effort = setup.state, setup.effort
    options = [f"--set {_quoted(f'{path}={place.shown(value)}')}" for path, (place, value) in setup.book.given.items()]
    if effort.trials != DEFAULT_TRIALS:
        options.append(f"--trials {effort.trials}")
    if effort.seed:
        options.append(f"--seed {effort.seed}")
    texts = [state.a.strip(), state.b.strip()]
    matchup = " ".join(map(_quoted, texts))
    if any(text.startswith("-") for text in texts):
        return " ".join(["melee-odds", setup.game.name, *options, "--", matchup])
    return " ".join(["melee-odds", setup.game.name, matchup, *options])


def _value(place: Place, value: object) -> str:
    if isinstance(value, Chart):
        return f"{{ {', '.join(f'{number} = {entry}' for number, entry in value.as_table().items())} }}"
    return json.dumps(value if isinstance(value, int | float) else place.shown(value), ensure_ascii=False)


def _written_into(text: str, place: Place, value: object) -> str:
    """On the setting's own line, or else under its section, or else in a new section at the end."""
    lines, section = text.split("\n"), tuple(filter(None, (place.section, place.owner)))
    numbers = {tuple(map(key, keys)): line for keys, (line, _) in KeyLines(text).positions.items()}
    number, written = numbers.get(tuple(map(key, (*section, place.field)))), _value(place, value)
    if number and (old := _ASSIGNMENT.fullmatch(lines[number - 1])):
        lines[number - 1] = f"{old['key']}{written}{old['comment'] or ''}"
    elif (above := numbers.get(tuple(map(key, section or ("format",))), 0)) or not section:
        lines.insert(above, f"{place.field} = {written}")
    else:
        names = (name if re.fullmatch(r"[a-z0-9_-]+", name) else json.dumps(name) for name in section)
        lines += [f"[{'.'.join(names)}]", f"{place.field} = {written}", ""]
    return "\n".join(lines)


def _with_edits(text: str, setup: Setup) -> str:
    """It keeps the designer's comments and order, unless that fails to give the same game."""
    config = setup.book.config
    with suppress(InputError):
        for path in setup.state.edits:
            if (place := setup.place_of(path)).part != "fighter":
                text = _written_into(text, place, config.settings[place.path])
        if source.read(text).digest == source.digest(config):
            return text
    return config_text(config)


def toml(text: str, setup: Setup) -> str:
    text = re.sub(rf"\A{re.escape(_HEADING)}.*\n", "", text).rstrip("\n") + "\n"
    return f"{_HEADING}{command(setup)}\n{_with_edits(text, setup)}"
