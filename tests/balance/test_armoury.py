"""The armoury's values, verdicts and lists."""

import random
import re
from itertools import combinations, combinations_with_replacement, groupby, product

import numpy as np
import pytest
from scipy.optimize import linprog
from support.helpers import DATA, reference, settings_of
from support.random_kit import Armoury

import analyzer
from analyzer import Config, InputError, OddsWarning
from analyzer.settings.config import Character

SMALL = {"armoury.fightin": "2,4,6", "armoury.body": 3, "armoury.most_weapons": 1}
FIST = {"weapons.power-fist.reach": 6, "weapons.power-fist.modifier": 5, "armoury.budgets": "100,120"}
REFERENCE = [list(rows) for _, rows in groupby(reference("armoury.csv"), lambda row: (row["config"], row["settings"]))]


def by_item(answer):
    return answer.set_index("item")


@pytest.mark.parametrize("rows", REFERENCE, ids=lambda rows: rows[0]["config"] or "stock")
@pytest.mark.filterwarnings("ignore:.*buys the best of everything")
def test_every_reference_value(rows):
    config = DATA / rows[0]["config"] if rows[0]["config"] else None
    answer = analyzer.armoury(config=config, settings=settings_of(rows[0]))
    found = answer.tables["budgets"].set_index(["item", "budget"])
    assert len(found) == len(rows)
    for measure in ("forced", "banned"):
        for row in rows:
            assert found[measure][row["item"], int(row["budget"])] == pytest.approx(float(row[measure]), abs=1e-6), row
        for item, headline in by_item(answer)[measure].items():
            expected = np.mean([float(row[measure]) for row in rows if row["item"] == item])
            assert headline == pytest.approx(expected, abs=1e-6)


def value_for_the_second_player(scores, prices, budget, a_may, b_may, forced=None):
    """The whole matrix in one program, from B's side, where the product solves parts of it from A's.

    B picks his shares y, some t, u >= 0, and the least 0.1 v + 0.9 w for which, with excess = price - budget,
    scores y <= v + t excess for each build of A's forced tenth, and scores y <= w + (t + u) excess for each other.
    """
    if not a_may.any():
        return np.nan
    size, excess, zeros, ones = b_may.sum(), prices - budget, np.zeros(len(prices)), np.ones(len(prices))
    tenth = np.column_stack([scores[:, b_may], -ones, zeros, -excess, zeros])
    rest = np.column_stack([scores[:, b_may], zeros, -ones, -excess, -excess])
    rows = [*rest[a_may]] if forced is None else [*rest[a_may], *tenth[forced]]
    result = linprog(
        [*np.zeros(size), *([0, 1] if forced is None else [0.1, 0.9]), 0, 0],
        A_ub=[*rows, [*prices[b_may], 0, 0, 0, 0]],
        b_ub=[*np.zeros(len(rows)), budget],
        A_eq=[[*np.ones(size), 0, 0, 0, 0]],
        b_eq=[1],
        bounds=[(0, None)] * size + [(None, None), (None, None), (0, None), (0, None)],
    )
    return result.fun if result.success else np.nan


class WholeShop:
    """A seeded armoury, with its builds listed and priced here, and every duel between them from `league`.

    arm3 is sometimes the twin of arm2.
    """

    def __init__(self, seed):
        rng = random.Random(seed)
        self.settings = Armoury(rng, ("first", "charging", "wounded", "won_last", "foe_has arm0")).settings
        weapons, traits = ["knife", "axe", "sword", "arm0", "arm1", "arm2", "arm3"], ["t0", "t1"]
        self.points = {name: rng.choice([0, 5, 12.5, 30, 60]) for name in [*weapons, *traits]}
        self.points["arm3"] = rng.choice([20, 200])
        hands = dict.fromkeys(weapons, 1) | {name: rng.choice([1, 2, 2]) for name in weapons[2:]} | {"t0": 1, "t1": 0}
        self.twins = {"arm2", "arm3"} if seed % 3 == 0 else set()
        if self.twins:
            self.settings["weapons.arm3"], hands["arm3"] = self.settings["weapons.arm2"], hands["arm2"]
        one_handed = sorted((self.points[name], name) for name in weapons if hands[name] == 1)
        self.cheapest = one_handed[0][1] if one_handed[0][0] < one_handed[1][0] else None
        most_weapons, most_traits = [(2, 1), (1, 2), (2, 0), (1, 1)][seed % 4]
        weights = {
            "fair": rng.randint(1, 3),
            "charge": rng.randint(1, 2),
            rng.choice(["surprise", "bushwhack"]): seed % 2,
        }
        fightin = [3] if most_weapons == 2 else [2, 5]
        for name, points in self.points.items():
            section = "weapons" if name in weapons else "traits"
            self.settings |= {f"{section}.{name}.points": points, f"{section}.{name}.hands": hands[name]}

        held = [kit for count in range(1, most_weapons + 1) for kit in combinations_with_replacement(weapons, count)]
        bought = [kit for count in range(most_traits + 1) for kit in combinations(traits, count)]
        kits = [(w, t) for w, t in product(held, bought) if sum(hands[name] for name in w + t) <= 2]
        builds = list(product(fightin, [1, 2], kits))
        self.kits = [w + t for _, _, (w, t) in builds]
        self.prices = np.array([7 * f + 12 + 20 * w + sum(map(self.points.get, k + t)) for f, w, (k, t) in builds])
        self.budgets = [self.prices.min() + 3, self.prices.min() + 25]
        self.settings |= {
            "prices.fightin": 7,
            "prices.wounds": 20,
            "armoury.fightin": fightin,
            "armoury.body": 3,
            "armoury.most_weapons": most_weapons,
            "armoury.most_traits": most_traits,
            "armoury.budgets": self.budgets,
            "armoury.situations": weights,
            "max_rounds": rng.choice([None, None, 3]),
        }
        roster = tuple(
            Character(str(number), {"fightin": f, "wounds": w, "weapons": "+".join(k), "traits": "+".join(t)})
            for number, (f, w, (k, t)) in enumerate(builds)
        )
        self.builds, self.scores = builds, np.zeros((len(builds), len(builds)))
        for start, weight in weights.items():
            league = analyzer.league(config=Config(rosters={"duel": roster}), settings=self.settings | {"start": start})
            duels, as_a = league.tables["matrix"], np.full_like(self.scores, 0.5)
            as_a[duels["a"].astype(int), duels["b"].astype(int)] = duels["a_victory"] + duels["undecided"] / 2
            self.scores += (as_a + 1 - as_a.T) / 2 * weight / sum(weights.values())

    def uses(self, item):
        uses = self.has(item)
        for number, (fightin, wounds, (held, bought)) in enumerate(self.builds):
            if item in held and len(set(held)) == 2 and item != self.cheapest:
                (other,) = set(held) - {item}
                double = self.builds.index((fightin, wounds, ((other, other), bought)))
                uses[number] = not np.allclose(self.scores[number], self.scores[double], rtol=0, atol=1e-12)
        return uses

    def lacks(self, item):
        return ~np.any([self.has(one) for one in (self.twins if item in self.twins else [item])], axis=0)

    def has(self, item):
        return np.array([item in kit for kit in self.kits])

    def only(self, weapon):
        return np.array([set(kit) - {"t0", "t1"} == {weapon} for kit in self.kits])


@pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_random_armouries_agree_with_their_whole_matrices(seed):
    shop = WholeShop(seed)
    answer = analyzer.armoury(settings=shop.settings)
    assert answer.about["builds"] == len(shop.kits)
    verdicts, everyone = by_item(answer)["verdict"], np.ones(len(shop.kits), bool)
    for row in answer.tables["budgets"].to_dict("records"):
        if verdicts[row["item"]] != "not measured":
            game, uses = (shop.scores, shop.prices, row["budget"]), shop.uses(row["item"])
            forced = np.maximum(0.5 - 10 * (0.5 - value_for_the_second_player(*game, everyone, everyone, uses)), 0)
            banned = value_for_the_second_player(*game, shop.lacks(row["item"]), everyone)
            assert [row["forced"], row["banned"]] == pytest.approx([forced, banned], abs=1e-6, nan_ok=True), row
    for row in answer.tables["matchups"][::4].to_dict("records"):
        only = shop.only(row["a"]), shop.only(row["b"])
        score = value_for_the_second_player(shop.scores, shop.prices, row["budget"], *only)
        assert row["score"] == pytest.approx(score, abs=1e-6, nan_ok=True), row


def test_the_stock_armoury_is_fair_and_its_best_lists_are_legal_and_unbeaten():
    answer = analyzer.armoury()
    assert list(answer.columns[:5]) == ["item", "points", "forced", "banned", "verdict"]
    assert answer[["item", "points", "verdict"]].to_numpy().tolist() == [
        ["knife", 15, "second weapon only"],
        ["axe", 20, "fair"],
        ["sword", 40, "fair"],
    ]
    for budget, best in answer.tables["lists"].groupby("budget"):
        assert best["share"].sum() == pytest.approx(1)
        assert best["share"] @ best["points"] <= budget + 1e-6
    best = answer.tables["lists"].query("budget == 100")
    for foe in ("F4 B3 W1 axe", "F2 B3 W1 sword", "F3 B3 W1 knife+knife"):  # 97 points each.
        scores = [analyzer.duel(build, foe, exact=True).a_victory for build in best["build"]]
        assert best["share"] @ scores >= 0.5


def test_a_must_have_says_what_it_beats_and_a_trap_what_is_taken_instead():
    answer = analyzer.armoury(settings=FIST | SMALL)
    items = by_item(answer)
    assert items["verdict"].to_dict() == {"knife": "trap", "axe": "trap", "sword": "trap", "power-fist": "must-have"}
    assert items["why"]["axe"] == "players take power-fist instead"
    assert re.fullmatch("it beats .*sword.*, the next best", items["why"]["power-fist"])
    assert "power-fist is a must-have" in answer.verdict
    assert "Counted as free, for want of a price: power-fist." in answer.notes


@pytest.mark.filterwarnings("ignore::analyzer.errors.OddsWarning")
def test_an_item_that_no_budget_can_pay_for_is_empty_and_a_trap():
    # A tenth of a list at 57 + 600, and the rest at 72, is 130.5.
    answer = analyzer.armoury(settings=SMALL | {"weapons.sword.points": 600, "weapons.axe.points": 9000})
    forced = answer.tables["budgets"].pivot(index="item", columns="budget", values="forced")
    assert forced.loc["sword"].isna().tolist() == [True, True, False]
    items = by_item(answer)
    assert items["forced"]["sword"] == forced[140]["sword"]
    assert np.isnan(items["forced"]["axe"]) and np.isnan(items["banned"]["knife"])
    assert items["verdict"][["axe", "knife"]].tolist() == ["trap", "must-have"]
    assert items["why"]["axe"] == "no budget can pay for it"


@pytest.mark.parametrize(
    ("when", "settings", "counts"),
    [
        ("charging", {}, True),
        ("charging", {"armoury.situations": "fair"}, False),
        ("charging and not first", {}, False),
        ("charging and outnumbered", {}, False),
        ("outnumbered and wounded", {}, True),
        ("not outnumbered", {}, True),
        ("first and not first", {}, False),
        ("first and won_last", {}, False),
        ("first and critical", {}, True),
        ("wounded", {}, True),
        ("foe_wounded", {"armoury.wounds": 1}, False),
        ("not first", {"max_rounds": 1}, False),
        ("foe_wounded and won_last", {"max_rounds": 2}, True),
        ("foe_wounded and not won_last", {"max_rounds": 2}, False),
        ("foe_has axe", {}, True),
        ("foe_has axe and foe_has sword", {}, False),
        ("foe_has relic", {"traits.relic.score": 1}, False),
        ("foe_has relic", {"traits.relic.score": 1, "weapons.axe.traits": "relic"}, True),
        ("always", {"traits.skill.hands": 2}, False),
    ],
)
@pytest.mark.slow
def test_a_trait_that_can_never_count_is_not_measured(when, settings, counts):
    skill = {"traits.skill.modifier": 1, "traits.skill.when": when, "traits.skill.points": 50, "armoury.budgets": 90}
    row = by_item(analyzer.armoury(settings=SMALL | skill | settings)).loc["skill"]
    assert row["verdict"] == ("trap" if counts else "not measured")
    assert np.isnan(row["forced"]) != counts


def test_a_budget_that_buys_the_best_of_everything_is_warned_of():
    # The dearest build, F6 B3 W2 sword, costs 162.
    with pytest.warns(OddsWarning, match="a budget of 162 buys the best of everything"):
        answer = analyzer.armoury(settings=SMALL | {"armoury.budgets": "161,162"})
    assert answer.about["loose_budgets"] == [162]


@pytest.mark.slow
def test_a_stat_that_is_set_does_not_tilt_the_game():
    plain = analyzer.armoury(settings=SMALL)
    tilted = analyzer.armoury(settings=SMALL | {"a.parry": 1, "fightin": 9})
    assert tilted.to_frame().equals(plain.to_frame())
    assert "a.parry=1, fightin=9" in tilted.notes[-1]
    assert not analyzer.armoury(settings=SMALL | {"parry": 1}).to_frame().equals(plain.to_frame())


def test_the_games_start_is_the_usual_situation_and_either_may_be_its_a():
    started = analyzer.armoury(settings=SMALL | {"start": "bushwhack"})
    assert started.to_frame().equals(analyzer.armoury(settings=SMALL | {"armoury.situations": "bushwhack"}).to_frame())
    assert started.verdict.endswith("That is for one fighter against one, with one bushwhacked.")


def test_what_cannot_be_measured_is_refused_before_any_duel(monkeypatch):
    monkeypatch.delattr("analyzer.study.solving.solve")
    with pytest.raises(InputError, match="67 buys nothing, as the cheapest build, F2 B2 W1 knife, costs 68"):
        analyzer.armoury(settings={"armoury.budgets": "67,100"})
    with pytest.raises(InputError, match="more than 100,000 builds"):
        analyzer.armoury(settings={"armoury.fightin": "0..500", "armoury.body": "0..500", "armoury.wounds": "1..100"})
    skills = {f"traits.skill{number}.points": 1 for number in range(60)}
    with pytest.raises(InputError, match="more than 100,000 builds"):
        analyzer.armoury(settings=skills | {"armoury.most_traits": 30})


@pytest.mark.slow
def test_the_command_prints_the_best_lists_and_draws_each_table(cli):
    small = [f"--set={path}={value}" for path, value in SMALL.items()]
    ran = cli("armoury", *small, "--rulings")
    assert "The best list at each budget" in ran.out and "Price of Fightin' is 10 (prices.fightin)" in ran.out
    by_budget = cli("armoury", *small, "--table=budgets", "--format=csv", "--plot=budgets.svg")
    assert list(by_budget.frame.columns) == ["item", "budget", "forced", "banned"]
    with open("budgets.svg", encoding="utf-8") as figure:
        assert "Each item at each budget" in figure.read()


def test_the_figures_show_the_values():
    answer = analyzer.armoury(
        settings=SMALL | FIST | {"traits.lunge.when": "first and won_last", "traits.lunge.points": 1}
    )
    lines = {line.get_label().partition(":")[0]: line.get_xdata() for line in analyzer.chart(answer).lines}
    assert np.array_equal(lines["banned"], answer["banned"], equal_nan=True)
    assert [0.45, 0.45] in [list(line) for line in lines.values()]
    forced = analyzer.chart(answer, "budgets").images[0].get_array().filled(np.nan)
    assert np.array_equal(forced.ravel(), answer.tables["budgets"]["forced"], equal_nan=True)
    scores = analyzer.chart(answer, "matchups").images[0].get_array()
    assert scores[3, 0] > 0.9 and scores[0, 3] == pytest.approx(1 - scores[3, 0])
