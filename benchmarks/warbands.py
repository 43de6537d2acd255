"""The search for warbands and the fit of their prices, from the shell, and how the search scales."""

import tempfile
from pathlib import Path

from measuring import Cost, against, from_the_shell

import analyzer
from analyzer.questions.warband.appraisal import Appraiser, Effort
from analyzer.questions.warband.search import thorough
from analyzer.questions.warband.setup import Warbands
from analyzer.study.runner import Runner

ROOT = Path(__file__).parents[1]
LEVY = ROOT / "tests" / "data" / "warbands" / "levy.toml"
SKIRMISH = ROOT / "benchmarks" / "skirmish.toml"
UNDERHIVE = ROOT / "analyzer" / "files" / "starters" / "examples" / "underhive.toml"


def warband(config: Path, *options: str) -> Cost:
    return from_the_shell(ROOT, ["warband", "--config", str(config), *options])


def with_ten_times_the_recruits(folder: Path) -> Path:
    """Write the levy with 63 more kinds of fighter, who are priced by a formula."""
    lines = [LEVY.read_text("utf-8")]
    for number in range(63):
        skill, armour, initiative = 2 + number % 3, number // 3 % 3, 1 + number // 9
        stats = f"skill = {skill}\narmour = {armour}\ninitiative = {initiative}"
        lines.append(f"[fighters.Hireling{number}]\n{stats}\npoints = {3 * skill + 3 * armour + initiative + 3}\n")
    path = folder / "hirelings.toml"
    path.write_text("\n".join(lines), "utf-8")
    return path


def edge_of_a_harder_search(config: Path) -> float:
    """Return by how many in 100 the best reply beats the field, with another seed and ten times the effort."""
    asked = Warbands.open(analyzer.load(config))
    with Runner() as runner:
        field = Appraiser(asked, Effort(), runner).settled(asked).field
        other, plan = Appraiser(asked, Effort(seed=1, search=10), runner), thorough(asked.legal)
        replies = other.search(asked, other.restrictions(asked)).replies(field.mix(other.arena), plan.rounds)
        replies.race(plan.last_heats)
        best = other.scored(asked, replies.bands[replies.ranked()[:1]], field.mix(other.arena))
    return 100 * best[0].score.value - 50


def main() -> None:
    costs = {}
    for config, seconds in ((LEVY, 3), (SKIRMISH, 10), (UNDERHIVE, 20)):
        costs[config] = warband(config)
        against(f"Warbands of {config.name}, seconds", costs[config].seconds, at_most=seconds)
        against("  its fit, times as long", warband(config, "--fit").seconds / costs[config].seconds, at_most=5)
    against("Underhive's builds, MB", costs[UNDERHIVE].megabytes, at_most=500)
    against("Underhive, edge of a search ten times as hard, in 100", edge_of_a_harder_search(UNDERHIVE), at_most=3)

    larger = warband(LEVY, "--points", "2000", "--set", "warband.size=1..200")
    against("Ten times the points, times as long", larger.seconds / costs[LEVY].seconds, at_most=10)
    with tempfile.TemporaryDirectory() as folder:
        wider = warband(with_ten_times_the_recruits(Path(folder)))
    against("Ten times the recruits, times as long", wider.seconds / costs[LEVY].seconds, at_most=10)


if __name__ == "__main__":
    main()
