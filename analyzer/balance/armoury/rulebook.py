"""The weapons and the traits for sale, as a rulebook prints them."""

import pandas as pd

from analyzer.mechanics.kit import NO_TRAITS, listed
from analyzer.settings.phrasing import sentence_case
from analyzer.settings.rulebook import Rulebook


def printed(book: Rulebook, items: list[str]) -> pd.DataFrame:
    """The columns are `item`, its stats and `rules`."""
    terms, mechanic, rows = book.terms, book.game.mechanic, []
    assert mechanic is not None
    traits = terms.gear_in("traits")
    for name in items:
        item = terms.gear.get(name) or traits[name]
        stats, own = mechanic.printed(item, terms)
        rules = [sentence_case(own)] if own else []
        for trait in listed(getattr(item, "traits", NO_TRAITS)):
            told = mechanic.printed(traits[trait], terms).rules
            rules.append(": ".join(filter(None, [sentence_case(trait.replace("-", " ")), told])))
        cells = {stat: str(value) for stat, value in stats.items()}
        rows.append(
            {"item": name, **cells, "hands": str(item.hands or ""), "rules": " ".join(f"{rule}." for rule in rules)}
        )
    return pd.DataFrame(rows).fillna("")
