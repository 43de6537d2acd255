"""How far each house ruling moves one matchup."""

from contextlib import suppress

import numpy as np
import pandas as pd

from analyzer import words
from analyzer.errors import InputError
from analyzer.settings import catalogue
from analyzer.settings.phrasing import clause
from analyzer.study import finding
from analyzer.study.finding import Fallback, Favourites
from analyzer.study.runner import Runner
from analyzer.study.sweep import Sweep
from analyzer.wording.answer import Answer, largest_first
from analyzer.wording.formats import declared


def rulings(sweep: Sweep, runner: Runner, fallback: Fallback | None = None) -> Answer:
    book, game, fallback = sweep.book, sweep.book.game, fallback or Fallback()
    finding.vet(game, sweep.batches, exact=False)
    matchups, rows = [book.matchup(sweep.a, sweep.b)], []
    touched = sweep.topics()
    usual = touched | catalogue.usual_topics(book)
    for place in book.places():
        # An addition that the designer made is a house rule too, but is tried only if this matchup has it.
        added = place.setting.optional and catalogue.is_ruling(book, place, touched)
        ours = not place.setting.optional and place.setting.origin == "house"
        own = place.part == "rules" and place.setting.origin == "yours"
        if added or own or (ours and catalogue.is_ruling(book, place, usual)):
            for value in place.setting.kind.others(book.value(place)):
                with suppress(InputError):  # One step may lead past a limit.
                    matchups.append(book.with_layer({place.path: (place, value)}).matchup(sweep.a, sweep.b))
                    rows.append((place.path, place.shown(value), place.shown(book.value(place))))
    if not rows:
        raise InputError("there is no rule to vary: declare the numbers in your steps under [rules]")
    found = finding.find_each(game, matchups, fallback, runner)
    now, changed = found.rows(slice(1)), found.rows(slice(1, None))
    was, won = now.column("a_victory"), changed.column("a_victory")
    leader, leaders = (
        Favourites.of(was, now.column("b_victory")),
        Favourites.of(won, changed.column("b_victory")),
    )
    change, base, favourite = finding.difference(won, was), float(was.value[0]), leader.likeliest[0]
    names = {1: sweep.a.name, 0: "nobody", -1: sweep.b.name}
    settings, values, current = zip(*rows, strict=True)
    table = pd.DataFrame({"setting": settings, "value": values, "a_victory": won.value})
    table["change"] = np.where(np.abs(change.value) < 1e-12, 0, change.value)
    table["flips"] = leaders.differ_from(leader)
    table["favourite"], table["current"] = [{1: "A", 0: "", -1: "B"}[side] for side in leaders.likeliest], current
    if fallback.simulated:
        table["a_victory_low"], table["a_victory_high"] = won.low, won.high
        table["change_low"], table["change_high"] = change.low, change.high
    table = largest_first(table, table["change"].round(12))
    told = {f"{path}={value}": clause(path, value, book.config.games) for path, value, _ in rows}
    declared(table, ["a_victory"], changes=["change"], labels=told)

    origins = {rule.origin for rule in catalogue.every_rule(book) if rule.setting in settings}
    noun = "rule" if "yours" in origins else "house ruling"
    top, flipping = table.iloc[0], table[table["flips"]]
    flips = words.listed(flipping["setting"] + "=" + flipping["value"], 4)
    moves = (
        f"{top['setting']}={top['value']} matters most, moving A's victory from {words.percent(base)} "
        f"to {words.percent(top['a_victory'])}"
    )
    if not top["change"]:
        moves = f"no {noun} moves A's victory from {words.percent(base)}"
    elif (finding.could_be(change, 0) | (change.value == 0)).all():
        moves = f"no {noun} moves A's victory from {words.percent(base)} by more than the noise"
    if flips:
        outcome = f"the favourite (now {names[favourite]}) changes under {flips}"
    elif ((leaders.least != favourite) | (leaders.most != favourite)).any():
        outcome = "whether one changes the favourite is too close to call"
    else:
        outcome = f"{names[favourite]} is the favourite under every {noun}"
    verdict = f"For {sweep.a.name} against {sweep.b.name}, {moves}; {outcome}."
    fixed = pd.DataFrame({"ruling": catalogue.house_laws(book, usual)})
    note = f"{words.count(len(fixed), 'house ruling')} have no setting, and so were not varied." * bool(len(fixed))
    about = {"a_victory": base, "a": sweep.a.name, "b": sweep.b.name, "noun": noun}
    return Answer.of("rulings", table, verdict, [note], {"not_varied": fixed}, **about).with_method(fallback)
