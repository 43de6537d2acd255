"""What one turn of a brawl can do, and how a choke runs its course."""

from collections.abc import Mapping

from analyzer.questions import conditions
from analyzer.questions.brawl.turns import choke, sequences
from analyzer.reporting.pieces import Request, Section
from analyzer.study.sweep import Sweep
from analyzer.wording import turns as wording
from analyzer.wording.answer import Answer
from analyzer.wording.conditions import qualified

_SEQUENCES = {
    "sequence": "Attacks",
    "ap": "AP",
    "damage": "Mean damage",
    "ko": "Knocks out",
    "floored": "Floors",
    "held": "Holds",
}
_CHOKE = {"turn": "Turn", "unconscious": "Blacked out", "dead": "Dead, if held", "awake": "Awake, if let go"}


def _show(section: Section, answer: Answer, sweep: Sweep, caption: str, headings: Mapping[str, str]) -> None:
    section.say(qualified(answer.verdict, sweep.book))
    section.chart(answer.kind, answer.signed(sweep), sweep.book)
    section.table(answer.kind, caption, answer, most=10, headings=headings)


def write(section: Section, request: Request) -> None:
    level = conditions.level(request.books["brawl"].without_names())
    sweep = Sweep.of(level, "average", "average")
    with section.unless_refused("The table of the sequences"):
        _show(section, wording.sequences(sequences(sweep)), sweep, "One turn's attacks, by mean damage", _SEQUENCES)
    with section.unless_refused("The table of the choke"):
        _show(section, wording.choke(choke(sweep)), sweep, "The choke, turn by turn", _CHOKE)
