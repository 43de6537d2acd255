"""What the choices in a designer's steps are worth, in sentences and tables. Only the tables need pandas."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from analyzer import words
from analyzer.errors import quote
from analyzer.mechanics.steps.choices.situations import Situation
from analyzer.mechanics.steps.choices.whole_fight import Option
from analyzer.questions.brawl.bouts import WORTHLESS
from analyzer.questions.choices import Choices, ChoiceWorth, NotMeasured, OptionWorth
from analyzer.wording.formats import SHOWN_AS, UNUSED, declared
from analyzer.wording.verdict import Verdict

if TYPE_CHECKING:
    import pandas as pd

    from analyzer.wording.answer import Answer

KIND = "choices"
"""Of the answer."""
_LEAST_WORTH = words.in_100(WORTHLESS, 2, "fights")
KEY = (
    "A score is A's chance of victory, plus half the chance that nobody wins. 'Used' is the option's share of the "
    "times that A makes the choice under best play. 'Banned' is his score if he may never take it, and 'always' if he "
    f"must. An option is dead if a ban costs under {_LEAST_WORTH}, and automatic if always taking it does."
)
POLICY_KEY = (
    "What A does under best play, in the most common situations of each choice. A situation has the values that matter "
    "as he chooses, and its share is of the times that he makes that choice."
)
_ONE_MATCHUP = "This is about A in this matchup. An option that is dead here may be needed by another fighter."
_TIES = "Best play may still use a dead option, where another is as good or nearly so."
_WHY_NOT_MEASURED = {
    NotMeasured.ONLY_B: "which only B is offered (swap the fighters to measure that)",
    NotMeasured.NEVER_OFFERED: "which this fight never offers",
    NotMeasured.ONE_OPTION: "where A never has more than one option",
    NotMeasured.OFF_THE_PATH: "which best play seldom or never comes to",
    NotMeasured.DECIDED: "as the fight is as good as decided",
}
_MOST_NAMED = 8


def option_name(choice: ChoiceWorth, number: int) -> str:
    if choice.is_yes_or_no:
        return "yes" if number else "no"
    return str(number)


def _in_runs(choice: ChoiceWorth, numbers: Sequence[int]) -> Iterator[str]:
    """Yield the names of some options, in which three or more in a row are one, such as "3 to 7"."""
    for _, entries in groupby(enumerate(numbers), lambda entry: entry[1] - entry[0]):
        run = [number for _, number in entries]
        if len(run) > 2:
            yield f"{run[0]} to {run[-1]}"
        else:
            yield from (option_name(choice, number) for number in run)


def _named(options: Iterable[Option], found: Choices) -> str:
    """Return a phrase such as "saying yes to 'parry' and picking 4 or 5 for 'attack dice'"."""
    by_name = {choice.name: choice for choice in found.choices}
    phrases = []
    for name, own in groupby(options, lambda option: option.choice):
        choice = by_name[name]
        listed = words.listed(_in_runs(choice, [option.number for option in own]), _MOST_NAMED, last="or")
        verb, preposition = ("saying", "to") if choice.is_yes_or_no else ("picking", "for")
        phrases.append(f"{verb} {listed} {preposition} {quote(name)}")
    return words.listed(phrases, _MOST_NAMED)


def _choices_named(choices: Iterable[ChoiceWorth]) -> str:
    return words.listed((quote(choice.name) for choice in choices), _MOST_NAMED)


def _skill(found: Choices) -> str:
    """Return the sentence on A's score, and on what he loses if he chooses at random."""
    best_play = f"With best play on both sides A scores {words.percent(found.score)}"
    if found.nobody_wins:
        best_play += ", as nobody wins"
    loss = found.score - found.at_random
    if not found.options or words.missing(loss):
        return f"{best_play}."
    cost = f"under {_LEAST_WORTH}" if loss < WORTHLESS else words.in_100(loss, of="fights")
    return f"{best_play}; choosing at random would cost him {cost}."


def _is_shown_as_no_difference(options: Sequence[Option], found: Choices) -> bool:
    names = {choice.name for choice in found.choices if choice.makes_no_difference}
    return all(option.choice in names for option in options)


def _faults(found: Choices) -> Iterator[str]:
    """Yield a sentence on each kind of option that is no decision for a player."""
    pointless = [choice for choice in found.choices if choice.makes_no_difference]
    if pointless:
        names = _choices_named(pointless)
        yield f"It makes no difference what he picks for {names}: each option is dead and automatic."
    others = [choice for choice in found.choices if not choice.makes_no_difference]
    dead = [one.option for choice in others for one in choice.options if one.is_dead]
    if dead:
        yield f"Dead: {_named(dead, found)}."
    automatic = [one.option for choice in others for one in choice.options if one.is_automatic]
    unreal = [choice for choice in others if choice.is_no_real_choice]
    if unreal:
        verb = "is no real choice" if len(unreal) == 1 else "are no real choices"
        yield f"Automatic: {_named(automatic, found)}, so {_choices_named(unreal)} {verb}."
    elif automatic:
        yield f"Automatic whenever it is offered: {_named(automatic, found)}."
    for options in found.stand_ins:
        if not _is_shown_as_no_difference(options, found):
            yield f"A can do without any one of these, but not without all: {_named(options, found)}."


def _unmeasured(found: Choices) -> Iterator[str]:
    for why, told in _WHY_NOT_MEASURED.items():
        choices = [choice for choice in found.choices if choice.not_measured is why]
        if choices:
            yield f"{_choices_named(choices)}, {told}"
    unmeasured = [
        one for choice in found.choices if not choice.not_measured for one in choice.options if not one.is_measured
    ]
    seldom = [one.option for one in unmeasured if not words.missing(one.banned)]
    if seldom:
        yield f"{_named(seldom, found)}, which A is seldom or never offered under best play"
    unsolved = [one.option for one in unmeasured if words.missing(one.banned)]
    if unsolved:
        yield f"{_named(unsolved, found)}, whose ban leaves a game with no best play (set max_rounds)"


def verdict(found: Choices) -> Verdict:
    faults, unmeasured = list(_faults(found)), list(_unmeasured(found))
    sentences = [_skill(found), *faults]
    if not faults and any(one.is_measured for one in found.options):
        sentences.append(f"No option {'that was measured ' if unmeasured else ''}is dead or automatic.")
    in_reserve = [one.option for one in found.options if one.is_in_reserve]
    if in_reserve:
        sentences.append(f"Never done, but needed in case B plays otherwise: {_named(in_reserve, found)}.")
    if unmeasured:
        sentences.append(f"Not measured: {'; '.join(unmeasured)}.")
    return Verdict(" ".join(sentences))


def verdict_between(found: Choices, fighters: str) -> Verdict:
    """Return the verdict for a reader who has not named the fighters."""
    told = verdict(found)
    return Verdict(f"Between {fighters}, {told[0].lower()}{told[1:]}")


def notes(found: Choices) -> list[str]:
    told = [KEY] if found.options else []
    if any(one.is_dead for one in found.options):
        told.append(_ONE_MATCHUP)
    if any(one.is_dead and one.used > 0 for one in found.options):
        told.append(_TIES)
    return told


def option_verdict(found: Choices, choice: ChoiceWorth, one: OptionWorth) -> str:
    """Return a word or two on one option, or nothing for one that is a real decision."""
    if choice.makes_no_difference:
        return "no difference"
    told = []
    if one.is_dead:
        told.append("dead")
    if one.is_automatic:
        told.append("automatic")
    if any(one.option in options for options in found.stand_ins):
        told.append("has a stand-in")
    if one.is_in_reserve:
        told.append("in reserve")
    if not told and not one.is_measured:
        return "not measured"
    return ", ".join(told)


# What best play does


def situation_in_words(choice: ChoiceWorth, situation: Situation) -> str:
    """Return what A knows, as his steps write it. The place is told only so far as the choice's situations differ."""
    step, line, acts_first = situation.place
    places = [other.place for other in choice.situations]
    in_this_step = [place for place in places if place.step == step]
    told = []
    if len(in_this_step) < len(places):
        told.append(f"step {quote(step)}")
    if line and any(place.line not in (line, None) for place in in_this_step):
        told.append(f"line {line}")
    if any(place.acts_first != acts_first for place in in_this_step):
        told.append({True: "acting first", False: "acting second", None: "acting at once"}[acts_first])
    return ", ".join([*told, *(f"{name}={value}" for name, value in situation.values.items())])


def play_in_words(choice: ChoiceWorth, situation: Situation) -> str:
    """Return "yes", or a mix such as "yes 60%, no 40%"."""
    if len(situation.play) == 1:
        return option_name(choice, *situation.play)
    likeliest_first = sorted(situation.play.items(), key=lambda entry: -entry[1])
    if choice.is_yes_or_no:
        return ", ".join(f"{option_name(choice, one)} {words.percent(share, 0)}" for one, share in likeliest_first)
    return ", ".join(f"{one} ({words.percent(share, 0)})" for one, share in likeliest_first)


# The tables


def _main_table(found: Choices) -> "pd.DataFrame":
    import pandas as pd

    rows = []
    for choice in found.choices:
        for one in choice.options:
            figures = one.used, one.banned, one.always
            told = option_name(choice, one.option.number), option_verdict(found, choice, one)
            rows.append((*one.option, *figures, *told))
    table = pd.DataFrame(rows, columns=["choice", "option", "used", "banned", "always", "option_name", "verdict"])
    table.attrs |= {SHOWN_AS: {"option": "option_name"}, UNUSED: ["option_name"]}
    return declared(table, ["used", "banned", "always"])


def _policy_table(found: Choices) -> "pd.DataFrame":
    import pandas as pd

    rows = [
        (choice.name, situation_in_words(choice, situation), situation.share, play_in_words(choice, situation))
        for choice in found.choices
        for situation in choice.situations
    ]
    return declared(pd.DataFrame(rows, columns=["choice", "situation", "share", "play"]), ["share"])


def _wounds_table(found: Choices) -> "pd.DataFrame":
    import pandas as pd

    rows = [(choice.name, *cell) for choice in found.choices for cell in choice.by_wounds]
    return declared(pd.DataFrame(rows, columns=["choice", "a_wounds", "b_wounds", "share", "mean"]), ["share"])


def answer(found: Choices) -> "Answer":
    """Return the answer of `tactics` for a game of steps."""
    from analyzer.wording.answer import Answer

    return Answer.of(
        KIND,
        _main_table(found),
        verdict(found),
        [*notes(found), "The table 'policy' says what best play does."],
        {"policy": _policy_table(found), "wounds": _wounds_table(found)},
        score=found.score,
        at_random=found.at_random,
        yes_or_no=[choice.name for choice in found.choices if choice.is_yes_or_no],
        policy_key=POLICY_KEY,
        a=found.a,
        b=found.b,
    )
