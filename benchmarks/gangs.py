"""How gang fights scale. On one core, in one run."""

from functools import partial

from measuring import against, peak_memory, side_by_side

import analyzer

TEN, SEVEN = "F5 W2 sword, 4x F3 axe, 5x F2 knife", "2x F4 sword, 5x F3 axe"
FIGHTS, FEWER_FIGHTS = 1_000_000, 200_000


def main() -> None:
    ours = partial(analyzer.gang, TEN, SEVEN, jobs=1)
    print("Ten against seven")
    sizes = {str(count): partial(ours, trials=FEWER_FIGHTS, settings={"count": count}) for count in (1, 10)}
    seconds = side_by_side(sizes, 3)
    against("Ten times the fighters, times as long", seconds["10"] / seconds["1"], at_most=15)

    few, many = peak_memory(ours), peak_memory(partial(ours, trials=10 * FIGHTS))
    against(f"Peak memory for ten million fights ({many:.0f} MB) over that for one", many / few, at_most=1.1)


if __name__ == "__main__":
    main()
