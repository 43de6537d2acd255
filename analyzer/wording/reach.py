"""What Reach is worth in the shipped duel, in sentences."""

from analyzer.questions.conditions import in_force
from analyzer.questions.reach import FIGHTIN, RULES_OF_REACH, WAY, Reach
from analyzer.settings import paths
from analyzer.settings.phrasing import clause, sentence_case
from analyzer.settings.rulebook import Rulebook
from analyzer.wording.conditions import here
from analyzer.wording.verdict import Verdict
from analyzer.wording.worth import why_not


def with_rules_of_reach(text: str, book: Rulebook) -> str:
    """Return the text and its conditions. A house rule for Reach matters more than any of those, so it comes first."""
    places = [paths.locate(book.game, path) for path in RULES_OF_REACH]
    changed = [place for place in places if book.value(place) != place.setting.default]
    rules = {place.path: place.shown(book.value(place)) for place in changed}
    return f"{text} {here(rules | in_force(book), book.config.games)}".rstrip()


def step_verdict(reach: Reach, book: Rulebook) -> Verdict:
    average = reach.by_way.amounts[0]
    if average.obstacle:
        told = f"No number of Fightin' dice makes up for a step of Reach: {why_not(average, reach.by_way.label)}."
        return Verdict(with_rules_of_reach(told, book))
    told = f"A step of Reach is worth {average.change:.2f} Fightin' dice to an average fighter"
    if dice := [amount.change for amount in reach.by_fightin.amounts if amount.obstacle is None]:
        told += f" ({min(dice):.2f} to {max(dice):.2f} over Fightin' {FIGHTIN[0]} to {FIGHTIN[-1]})"
    return Verdict(with_rules_of_reach(f"{told}.", book))


def knife_verdict(reach: Reach, book: Rulebook) -> Verdict:
    (knife,) = reach.knife_against_sword.amounts
    if knife.obstacle:
        reason = why_not(knife, reach.knife_against_sword.label)
        told = f"No Fightin' makes a knife-fighter even with an average sword: {reason}."
    else:
        needs = f"Fightin' {knife.start + knife.change:.1f} ({knife.change:+.2f} dice)"
        told = f"To face an average sword on even terms, a knife-fighter needs {needs}."
    return Verdict(with_rules_of_reach(told, book))


def ways_note(book: Rulebook) -> str:
    own_rule = clause(WAY, paths.locate(book.game, WAY).setting.default)
    return f"The game's own rule is that {own_rule}. The other ways are house rules, which the setting {WAY} chooses."


def ways_in_words(reach: Reach) -> list[str]:
    present, *others = (sentence_case(clause(WAY, way)) for way in reach.by_way.varied[WAY])
    return [f"{present} (as now)", *others]
