"""How often the 95% interval of a run that stops at a precision holds the exact value. Seeds 0 upward."""

import analyzer

SEEDS = 1000
CASES = (
    (analyzer.duel, "F6 knife", "F3 sword", "a_victory", 0.001),
    (analyzer.duel, "F3 knife", "F3 sword", "a_victory", 0.001),
    (analyzer.duel, "F1 knife", "F6 sword", "a_victory", 0.0001),
    (analyzer.duel, "F3 axe", "F3 axe", "rounds", 0.005),
    (analyzer.brawl, "unarmed=70", "average", "a_victory", 0.002),
)


def main() -> None:
    for fight, a, b, column, precision in CASES:
        truth = getattr(fight(a, b, exact=True), column)
        rows = [fight(a, b, precision=precision, show=column, seed=seed, jobs=1).row for seed in range(SEEDS)]
        covered = sum(row[f"{column}_low"] <= truth <= row[f"{column}_high"] for row in rows)
        trials = sum(row["trials"] for row in rows) / SEEDS
        print(
            f"{a} against {b}, {column} to ±{precision}: {covered / SEEDS:.1%} covered, {trials:,.0f} trials on average"
        )


if __name__ == "__main__":
    main()
