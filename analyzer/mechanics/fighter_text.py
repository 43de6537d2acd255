"""Reading the bare words of a duellist's text, such as `F4 B5 axe+shield mail`."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from analyzer import words
from analyzer.errors import InputError, quote
from analyzer.mechanics import kit
from analyzer.mechanics.kit import AMOUNT, BARE_HANDS, NO_TRAITS, ForeignStats, Unnamed
from analyzer.model.fields import key
from analyzer.model.gear import Names

_ANY_STAT = re.compile(rf"[a-z]{{1,4}}{AMOUNT}\+?")

Fields = list[tuple[str, object]]


def _longest_name(rest: Sequence[str], known: Collection[str]) -> int:
    """Return how many of the first words make up a known name, taking as many as can be. It is 0 if none do."""
    most_words = max(name.count("-") for name in known) + 1
    for length in range(min(most_words, len(rest)), 0, -1):
        if key(" ".join(rest[:length])) in known:
            return length
    return 0


def _names_in(text: str, known: Collection[str]) -> Iterator[str]:
    """Yield the names in words that stand side by side. Words that are part of no name stay together, as one name."""
    rest = text.split()
    strange: list[str] = []
    while rest:
        length = _longest_name(rest, known)
        if not length:
            strange.append(rest.pop(0))
            continue
        if strange:
            yield key(" ".join(strange))
        yield key(" ".join(rest[:length]))
        rest, strange = rest[length:], []
    if strange:
        yield key(" ".join(strange))


def _kit_fields(text: str, names: Names, unnamed: Unnamed) -> Fields:
    """Return the fields `weapons` and `traits`, as far as the text gives them."""
    known = {*names["weapons"], *names["traits"], *BARE_HANDS}
    weapons, traits = [], []
    for part in text.split("+"):
        if not part.strip():
            raise InputError(f"weapons: {quote(text)} lacks a weapon beside a '+'")
        found = list(_names_in(part, known))
        held = [name for name in found if name not in names["traits"]]
        nameless = [name for name in held if name not in known]
        for name in nameless:
            kit.carried(name, NO_TRAITS, names, unnamed)  # It refuses a word that stands for no weapon.
        if nameless and len(held) > 1:  # In "sword R2" the Reach may be meant as the sword's own.
            cause = f"join two weapons with '+', as in {quote('+'.join(held))}"
            raise InputError(cause, advice="reach=N overrides their Reach")
        weapons += held
        traits += [name for name in found if name in names["traits"]]
    return [(field, "+".join(given)) for field, given in (("weapons", weapons), ("traits", traits)) if given]


def _refuse_foreign_stats(rest: Sequence[str], names: Names, shorthand: Mapping[str, str], unnamed: Unnamed) -> None:
    """Refuse any words that look like stats, such as `WS4`, but are no stats of this game and no part of a name."""
    in_names = {part for section in names.values() for name in section for part in name.split("-")}
    foreign = [
        word.upper() for word in rest if _ANY_STAT.fullmatch(word) and word not in in_names and not unnamed(word)
    ]
    if not foreign:
        return
    examples = {stat: f"{stat}=1" if word == stat else f"{word.upper()}1" for word, stat in shorthand.items()}
    subject = f"{words.listed(foreign)} {'are not' if len(foreign) > 1 else 'is not one of'}"
    raise ForeignStats(
        f"{subject} this game's stats, which are written like {words.listed(examples.values(), 10)}",
        advice="to play with stats and dice of your own, see docs/guide/own-rules.md, "
        "or start from `melee-odds init --example`",
    ) from None


def read_words(text: list[str], names: Names, shorthand: Mapping[str, str], unnamed: Unnamed) -> Fields:
    """Return the fields that the bare words of a fighter's text stand for. Whatever is no stat is taken for kit."""
    fields: Fields = []
    rest = []
    for word in map(str.lower, text):
        fitting = [letters for letters in shorthand if re.fullmatch(rf"{re.escape(letters)}{AMOUNT}\+?", word)]
        if fitting:
            letters = max(fitting, key=len)
            fields.append((shorthand[letters], word.removeprefix(letters).rstrip("+")))
        elif word != "average":
            unnamed(word)  # It refuses a word of its own form whose number is wrong.
            rest.append(word)
    if not rest:
        return fields
    try:
        return [*fields, *_kit_fields(" ".join(rest), names, unnamed)]
    except InputError:
        _refuse_foreign_stats(rest, names, shorthand, unnamed)
        raise
