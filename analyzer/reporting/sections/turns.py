"""What one turn of a brawl can do, and how a choke runs its course."""

from analyzer.balance import tactics
from analyzer.reporting import conditions
from analyzer.reporting.conditions import qualified
from analyzer.reporting.pieces import Request, Section
from analyzer.study.sweep import Sweep

_SEQUENCES = {
    "sequence": "Attacks",
    "ap": "AP",
    "damage": "Mean damage",
    "ko": "Knocks out",
    "floored": "Floors",
    "held": "Holds",
}
_CHOKE = {"turn": "Turn", "unconscious": "Blacked out", "dead": "Dead, if held", "awake": "Awake, if let go"}


def write(section: Section, request: Request) -> None:
    level = conditions.level(request.books["brawl"].without_names())
    sweep = Sweep.of(level, "average", "average")
    for name, ask, caption, headings in (
        ("sequences", tactics.sequences, "One turn's attacks, by mean damage", _SEQUENCES),
        ("choke", tactics.choke, "The choke, turn by turn", _CHOKE),
    ):
        with section.unless_refused(f"The table of the {name}"):
            answer = ask(sweep).signed(sweep)
            section.say(qualified(answer.verdict, level), *answer.notes)
            section.chart(name, answer, level)
            section.table(name, caption, answer, most=10, headings=headings)
