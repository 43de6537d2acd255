"""The feel of some rules, in sentences and tables. The lab uses the sentences, so only the tables load pandas."""

import math
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from analyzer import words
from analyzer.questions.feel import COLUMNS, Comparison, Edge, Feel, Gap, RuleSet
from analyzer.wording.formats import declared
from analyzer.wording.verdict import Verdict

if TYPE_CHECKING:
    import pandas as pd

    from analyzer.wording.answer import Answer

_GAPS = {
    Gap.NO_FIGHT_ENDS: "no fight ends",
    Gap.FEW_FIGHTS_END: "fewer than nine fights in ten end",
    Gap.FEW_END_SOON_ENOUGH: "fewer than nine fights in ten are over by round {last_round:,}",
    Gap.SOME_NEVER_END: "some fights never end, so there is no counting their exchanges",
    Gap.DICE_NOT_COUNTED: "its dice are counted only where it can be solved",
    Gap.NO_LONE_FIRST_WOUND: "no first wound falls on one side alone",
}
_SKILL = "skill"
_EXTREMES = {
    "rounds": ("Fights are shortest", "longest"),
    "sudden": ("They are least often over at once", "most often"),
    "quiet": ("Exchanges are least often empty", "most often"),
    "comeback": ("The first to be wounded comes back least often", "most often"),
    "dice": ("The players roll fewest dice", "most"),
    _SKILL: ("Skill counts least against luck", "most"),
}
"""The measures on which sets of rules are compared, with the words for the lowest and for the highest."""
_NOTICED = 0.05
"""Values that differ by less than this share of the larger feel alike."""
_WORTH_TELLING = 0.005
"""A smaller chance rounds to 0%."""


def why_empty(feel: Feel) -> str:
    """Return why some columns have no value, or nothing if all have one."""
    return "; ".join(_GAPS[gap].format(last_round=feel.over.size - 1) for gap in feel.gaps)


def figure(feel: Feel, name: str) -> str:
    """Return one column's value, as a bare figure."""
    value = feel.values[name]
    if not COLUMNS[name].mean:
        return words.percent(value, 0)
    return words.number(value, 0 if name == "long" else 1)


def _no_lead(edge: Edge) -> str:
    """Return a clause on A's score with no lead, if the game favours one side even then."""
    level = edge.score - edge.gain
    return f", where he scores {words.percent(level, 0)} with none" if abs(level - 0.5) >= _WORTH_TELLING else ""


def _lead_of_one(edge: Edge) -> str:
    stat = f"{edge.label}, which is better low," if edge.change < 0 else edge.label
    told = f"A lead of 1 in {stat} wins {words.percent(edge.a_victory, 0)} of the fights"
    if 1 - edge.a_victory - edge.b_victory >= _WORTH_TELLING:
        told += f" and loses {words.percent(edge.b_victory, 0)}"
    return f"{told}{_no_lead(edge)}."


def _length(feel: Feel) -> str:
    return f"fight lasts {feel.values['rounds']:,.1f} exchanges on average"


def _quiet(feel: Feel) -> str:
    quiet = feel.values["quiet"]
    return f"is hurt in {words.percent(quiet, 0)} of the exchanges"


def _description(rule_set: RuleSet) -> Iterator[str]:
    """Yield a sentence for each thing that is known of one set of rules."""
    feel = rule_set.feel
    known = {name: value for name, value in feel.values.items() if not math.isnan(value)}
    if "rounds" in known:
        most = f", and nine in ten are over by round {known['long']:,.0f}" if "long" in known else ""
        yield f"A {_length(feel)}{most}."
        yield f"{figure(feel, 'sudden')} are over at once." if known["sudden"] else "None is over at once."
    if "quiet" in known:
        yield f"Nobody {_quiet(feel)}." if known["quiet"] else "Somebody is hurt in every exchange."
    if "comeback" in known:
        wins = f"wins {figure(feel, 'comeback')} of the time" if known["comeback"] else "never wins"
        yield f"The first to be wounded {wins}."
    if rule_set.main_edge:
        yield _lead_of_one(rule_set.main_edge)
    if "dice" in known:
        yield f"The players roll {known['dice']:,.0f} dice a fight."
    if feel.gaps:
        yield f"Some cells are empty, as {why_empty(feel)}."


def _measure(rule_set: RuleSet, name: str) -> float:
    """Return the number by which rules are compared. For skill, it is the score of a lead of 1 in an even fight."""
    if name != _SKILL:
        return round(rule_set.feel.values[name], 9)
    edge = rule_set.main_edge
    return round(0.5 + edge.gain, 9) if edge else 0.5


def _measure_told(rule_set: RuleSet, name: str) -> str:
    if name == _SKILL:
        edge = rule_set.main_edge
        return f"a lead of 1 scores {words.percent(edge.score, 0)}{_no_lead(edge)}" if edge else "no lead of 1 helps"
    if name == "dice":
        return f"{rule_set.feel.values[name]:,.0f} a fight"
    told = figure(rule_set.feel, name)
    return f"{told} exchanges" if name == "rounds" else told


def _extremes(named: Sequence[tuple[str, RuleSet]], measure: str) -> str:
    """Return a sentence on the rules at each end of a measure, or nothing if no player would feel the difference."""
    known = [(title, rule_set) for title, rule_set in named if not math.isnan(_measure(rule_set, measure))]
    if len(known) < 2:
        return ""
    in_order = sorted((rule_set for _, rule_set in known), key=lambda rule_set: _measure(rule_set, measure))
    lowest, highest = in_order[0], in_order[-1]
    difference = _measure(highest, measure) - _measure(lowest, measure)
    noise = sum(end.feel.half_widths.get(measure, 0) for end in (lowest, highest))
    if difference <= max(_NOTICED * _measure(highest, measure), noise):
        return ""
    if _measure_told(lowest, measure) == _measure_told(highest, measure):
        return ""

    def under(end: RuleSet) -> str:
        titles = [title for title, rule_set in known if _measure(rule_set, measure) == _measure(end, measure)]
        return f"under {words.listed(titles, 3)} ({_measure_told(end, measure)})"

    least, most = _EXTREMES[measure]
    return f"{least} {under(lowest)}, and {most} {under(highest)}."


def _titles(rule_sets: Sequence[RuleSet]) -> list[str]:
    """Return a name for each set of rules. A file goes without its folder, unless two would then share a name."""
    configs = {rule_set.config for rule_set in rule_sets}
    bare_names_differ = len({PurePath(config).name for config in configs}) == len(configs)
    titles = []
    for rule_set in rule_sets:
        parts = [f"{path}={value}" for path, value in rule_set.varied.items()]
        if len(configs) > 1 or not parts:
            parts.insert(0, PurePath(rule_set.config).name if bare_names_differ else rule_set.config)
        titles.append(" ".join(parts))
    return titles


def verdict(comparison: Comparison) -> Verdict:
    """Describe a single set of rules, or say where several differ."""
    rule_sets = comparison.rule_sets
    description = " ".join(_description(rule_sets[0]))
    if len(rule_sets) == 1:
        return Verdict(description)
    named = list(zip(_titles(rule_sets), rule_sets, strict=True))
    sentences = [sentence for measure in _EXTREMES if (sentence := _extremes(named, measure))]
    if with_gaps := [title for title, rule_set in named if rule_set.feel.gaps]:
        sentences.append(f"Some cells are empty under {words.listed(with_gaps, 3)}; the column why says why.")
    return Verdict(" ".join(sentences) or f"These {len(rule_sets)} sets of rules feel alike. {description}")


def brief_verdict(feel: Feel, fighters: str) -> Verdict:
    """Return the one sentence that a report has room for. `fighters` is a plural, such as "average fighters"."""
    if math.isnan(feel.values["quiet"]) or math.isnan(feel.values["rounds"]):
        return Verdict(f"Between {fighters}, {why_empty(feel)}.")
    hurt = f"nobody {_quiet(feel)}" if feel.values["quiet"] else "somebody is hurt in every one"
    return Verdict(f"Between {fighters}, a {_length(feel)}, and {hurt}.")


def _notes(comparison: Comparison) -> Iterator[str]:
    yield (
        f"Each row is {comparison.fighter} against his like. long is the round by which nine fights in ten are over, "
        "sudden the fights that one exchange ends, quiet the exchanges in which nobody loses a wound, and comeback "
        "the fights won by whoever alone lost the first wound. --table edge says how far skill beats luck."
    )
    if comparison.is_brawl:
        yield "In a brawl an exchange is a round, in which each takes a turn, and wounds are hit points."


def _main_table(rule_sets: Sequence[RuleSet]) -> "pd.DataFrame":
    import pandas as pd

    rows = []
    for rule_set in rule_sets:
        feel = rule_set.feel
        row = {"config": rule_set.config, **rule_set.varied, **feel.values, "why": why_empty(feel)}
        for name, half_width in feel.half_widths.items():
            row[f"{name}_low"] = feel.values[name] - half_width
            row[f"{name}_high"] = feel.values[name] + half_width
        rows.append(row)
    chances = [name for name, column in COLUMNS.items() if not column.mean]
    return declared(pd.DataFrame(rows).astype({"long": "Int64"}), chances, decimals={"rounds": 2, "dice": 1})


def _edge_table(rule_sets: Sequence[RuleSet]) -> "pd.DataFrame":
    import pandas as pd

    rows, labels = [], {}
    for rule_set in rule_sets:
        which = rule_set.config, *rule_set.varied.values()
        for edge in rule_set.edges:
            rows.append((*which, edge.stat, edge.lead, edge.a_victory, edge.score, edge.change))
            labels[edge.stat] = f"Lower {edge.label}" if edge.change < 0 else edge.label
    columns = ["config", *rule_sets[0].varied, "stat", "lead", "a_victory", "score", "change"]
    return declared(pd.DataFrame(rows, columns=columns), ["a_victory", "score"], labels=labels)


def _rounds_table(rule_sets: Sequence[RuleSet]) -> "pd.DataFrame":
    import pandas as pd

    rows = []
    for rule_set in rule_sets:
        for number, over in enumerate(rule_set.feel.over):
            rows.append((rule_set.config, *rule_set.varied.values(), number, over))
    return declared(pd.DataFrame(rows, columns=["config", *rule_sets[0].varied, "round", "over"]), ["over"])


def answer(comparison: Comparison) -> "Answer":
    """Return the answer of `feel`. `about["rule_sets"]` has each set of rules with its title, for the chart."""
    from analyzer.wording.answer import Answer

    rule_sets = comparison.rule_sets
    tables = {"edge": _edge_table(rule_sets), "rounds": _rounds_table(rule_sets)}
    named = list(zip(_titles(rule_sets), rule_sets, strict=True))
    notes = list(_notes(comparison))
    return Answer.of("feel", _main_table(rule_sets), verdict(comparison), notes, tables, rule_sets=named)
