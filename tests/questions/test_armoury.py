"""The armoury's values, verdicts and lists."""

import random
from itertools import combinations, combinations_with_replacement, groupby, permutations, product

import numpy as np
import pytest
from scipy.optimize import linprog
from support.helpers import DATA, EXAMPLES, reference, settings_of, write
from support.market import FIST, SMALL, appraised, book_of, by_name, verdicts
from support.random_kit import Armoury

import analyzer
from analyzer import Config, InputError
from analyzer.questions.armoury import setup
from analyzer.questions.armoury.values import as_priced
from analyzer.questions.market.situations import idle_kit
from analyzer.settings.config import Character
from analyzer.study.runner import Runner

FAULTS = DATA / "faults"
REFERENCE = [list(rows) for _, rows in groupby(reference("armoury.csv"), lambda row: (row["config"], row["settings"]))]


def values(found):
    return [(item.forced, item.banned) for item in found.items]


@pytest.mark.parametrize("rows", REFERENCE, ids=lambda rows: rows[0]["config"] or "stock")
def test_every_reference_value(rows):
    found = appraised(DATA / rows[0]["config"] if rows[0]["config"] else None, settings_of(rows[0]))
    assert len(found.items) * len(found.budgets) == len(rows)
    for item in found.items:
        own = [row for row in rows if row["item"] == item.name]
        assert [int(row["budget"]) for row in own] == found.budgets
        forced, banned = ([float(row[measure]) for row in own] for measure in ("forced", "banned"))
        assert item.forced_by_budget == pytest.approx(forced, abs=1e-6), item.name
        assert item.banned_by_budget == pytest.approx(banned, abs=1e-6), item.name
        assert (item.forced, item.banned) == pytest.approx((np.mean(forced), np.mean(banned)), abs=1e-6)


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
    found, everyone = appraised(settings=shop.settings), np.ones(len(shop.kits), bool)
    assert found.builds == len(shop.kits)
    for item, (number, budget) in product(found.items, enumerate(shop.budgets)):
        if item.verdict != "not measured":
            game = shop.scores, shop.prices, budget
            loss = 0.5 - value_for_the_second_player(*game, everyone, everyone, shop.uses(item.name))
            expected = (
                np.maximum(0.5 - 10 * loss, 0),
                value_for_the_second_player(*game, shop.lacks(item.name), everyone),
            )
            measured = item.forced_by_budget[number], item.banned_by_budget[number]
            assert measured == pytest.approx(expected, abs=1e-6, nan_ok=True), (item.name, budget)
    names, budget, score = found.pairs
    for a, b in list(permutations(range(len(names)), 2))[::4]:
        expected = value_for_the_second_player(
            shop.scores, shop.prices, budget, shop.only(names[a]), shop.only(names[b])
        )
        assert score[a, b] == pytest.approx(expected, abs=1e-6, nan_ok=True), (names[a], names[b])


def test_the_stock_armoury_is_fair_and_its_best_lists_are_legal_and_unbeaten():
    found = appraised()
    assert verdicts(found) == {"knife": "second weapon only", "axe": "fair", "sword": "fair"}
    for budget in found.budgets:
        best = [line for line in found.lists if line.budget == budget]
        assert sum(line.share for line in best) == pytest.approx(1)
        assert sum(line.share * line.points for line in best) <= budget + 1e-6
    best = [line for line in found.lists if line.budget == 100]
    for foe in ("F4 B3 W1 axe", "F2 B3 W1 sword", "F3 B3 W1 knife+knife"):  # 97 points each.
        assert sum(line.share * analyzer.duel(line.build, foe, exact=True).a_victory for line in best) >= 0.5


def test_a_must_have_has_the_rivals_that_it_beats_and_a_trap_those_that_are_taken_instead():
    found = appraised(settings=FIST | SMALL)
    assert verdicts(found) == {"knife": "trap", "axe": "trap", "sword": "trap", "power-fist": "must-have"}
    axe, fist = by_name(found)["axe"], by_name(found)["power-fist"]
    assert axe.rivals == ("power-fist",) and "sword" in fist.rivals
    assert axe.is_priced and not fist.is_priced


@pytest.mark.parametrize(
    ("game", "item", "verdict"),
    [
        ("lance", "lance", "must-have"),
        ("cornered", "cornered", "must-have"),
        ("spoon", "spoon", "trap"),
        ("twins", "power-claw", "must-have"),
        ("chaff", "sword", "trap"),
    ],
)
def test_a_game_that_is_broken_on_purpose_has_its_item_named(game, item, verdict):
    assert verdicts(appraised(DATA / f"armouries/{game}.toml"))[item] == verdict


def test_an_item_that_no_budget_can_pay_for_is_empty_and_a_trap():
    # A tenth of a list at 57 + 600, and the rest at 72, is 130.5.
    knife, axe, sword = appraised(settings=SMALL | {"weapons.sword.points": 600, "weapons.axe.points": 9000}).items
    assert np.isnan(sword.forced_by_budget).tolist() == [True, True, False]
    assert sword.forced == sword.forced_by_budget[2]
    assert np.isnan(axe.forced) and np.isnan(knife.banned)
    assert (axe.verdict, knife.verdict) == ("trap", "must-have")


def skill_when(when):
    return {"traits.skill.modifier": 1, "traits.skill.when": when, "traits.skill.points": 50, "armoury.budgets": 90}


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
def test_a_trait_is_idle_if_it_can_never_count(when, settings, counts):
    armoury = setup.Armoury.open(book_of(settings=SMALL | skill_when(when) | settings))
    assert idle_kit(armoury.market, armoury.situations).items == [False, False, False, not counts]


def test_an_idle_trait_is_not_measured_and_one_that_counts_is():
    idle = by_name(appraised(settings=SMALL | skill_when("first and not first")))["skill"]
    assert idle.verdict == "not measured" and np.isnan(idle.forced)
    assert verdicts(appraised(settings=SMALL | skill_when("charging")))["skill"] == "trap"


def test_a_budget_that_buys_the_best_of_everything_is_loose():
    # The dearest build, F6 B3 W2 sword, costs 162.
    assert appraised(settings=SMALL | {"armoury.budgets": "161,162"}).loose_budgets == [162]


def test_a_stat_that_is_set_does_not_tilt_the_game():
    plain, tilted = appraised(settings=SMALL), appraised(settings=SMALL | {"a.parry": 1, "fightin": 9})
    assert values(tilted) == values(plain) and list(tilted.set_aside) == ["a.parry", "fightin"]
    assert values(appraised(settings=SMALL | {"parry": 1})) != values(plain)


def test_a_value_of_a_stat_that_is_not_worth_its_price_is_a_trap():
    found = appraised(settings=SMALL | {"prices.wounds": 60, "armoury.budgets": 150})
    stats = {(one.stat, one.value): one for one in found.stats}
    assert stats["wounds", 2].is_a_trap and stats["wounds", 1].forced == stats["body", 3].forced == 0.5


def test_a_low_stat_that_the_best_lists_take_to_save_points_is_no_trap():
    found = appraised()
    assert any(line.build.startswith("F2 ") and line.share > 0.1 for line in found.lists)
    assert not any(one.is_a_trap for one in found.stats)


# Situations


def test_the_games_start_is_the_usual_situation():
    started = appraised(settings=SMALL | {"start": "bushwhack"})
    assert started.situations == {"bushwhack": 1}
    assert values(started) == values(appraised(settings=SMALL | {"armoury.situations": "bushwhack"}))


def test_a_designers_steps_are_measured_in_the_situations_that_they_read():
    assert list(appraised(EXAMPLES / "strike-order.toml").situations) == ["fair", "charge"]


def test_a_guard_on_helpers_adds_no_situation_in_which_a_rule_never_runs():
    found = appraised(FAULTS / "bleed.toml")
    assert found.situations == {"fair": 1} and verdicts(found) == {"club": "trap", "harpoon": "must-have"}


def test_kit_that_counts_only_in_a_surprise_is_measured_in_one():
    game = "[armoury]\nbudgets = 3\n" + (FAULTS / "surprise.toml").read_text()
    found = appraised(write("balance.toml", game))
    assert list(found.situations) == ["fair", "surprise"] and verdicts(found) == {"alert-ears": "fair"}


def test_a_situation_that_one_side_can_never_win_is_left_out():
    steps = """
[stats]
skill = 0
[[steps]]
do = "foe.wounds -= me.charging or d6 + me.skill >= 5"
[weapons.club]
[weapons.sword]
skill = 1
"""
    found = appraised(write("balance.toml", steps))
    assert (found.left_out, found.situations) == (("charge",), {"fair": 1})
    # A club hits 2 times in 6 and a sword 3: of the 24 cases in 36 that end it, he wins 6 and both fall in 6.
    assert by_name(found)["sword"].banned == pytest.approx(9 / 24)


def test_a_game_that_nobody_ever_wins_is_not_called_fair():
    with pytest.raises(InputError, match="ever has a winner"):
        appraised(FAULTS / "both-fall.toml")


@pytest.mark.parametrize(
    ("line", "mended"), [("me.turn += 1", "me.turn = min(me.turn + 1, 3)"), ("[stats]", "max_rounds = 20\n[stats]")]
)
def test_the_advice_on_a_counter_that_only_grows_works(line, mended):
    with pytest.raises(InputError) as refusal:
        appraised(FAULTS / "counter.toml")
    assert mended.partition(" = 20")[0] in refusal.value.advice and "turn" in refusal.value.cause
    game = write("balance.toml", (FAULTS / "counter.toml").read_text().replace(line, mended))
    assert verdicts(appraised(game)) == {"axe": "must-have", "club": "trap"}


def test_what_cannot_be_measured_is_refused_before_any_duel(monkeypatch):
    monkeypatch.delattr("analyzer.study.solving.solve")
    with pytest.raises(InputError, match="67 buys nothing, as the cheapest build, F2 B2 W1 knife, costs 68"):
        appraised(settings={"armoury.budgets": "67,100"})
    with pytest.raises(InputError, match="more than 100,000 builds"):
        appraised(settings={"armoury.fightin": "0..500", "armoury.body": "0..500", "armoury.wounds": "1..100"})
    skills = {f"traits.skill{number}.points": 1 for number in range(60)}
    with pytest.raises(InputError, match="more than 100,000 builds"):
        appraised(settings=skills | {"armoury.most_traits": 30})


# How firm a price is


def passes(item, price, settings, runner):
    """As a designer would find out: by typing the price in."""
    armoury = setup.Armoury.open(book_of(settings=settings | {f"weapons.{item}.points": price}))
    names = [one.name for one in armoury.market.items]
    return as_priced(armoury, runner).verdicts[names.index(item)] == "fair"


@pytest.mark.parametrize("settings", [{}, {"weapons.knife.points": 18, "weapons.axe.points": 25}], ids=str)
@pytest.mark.slow
def test_an_item_passes_at_each_end_of_its_range_and_fails_one_point_beyond(settings):
    found, runner = appraised(settings=settings), Runner(jobs=1)
    ranges = [(item, *ends) for item, ends in zip(found.items, found.fair_ranges(), strict=True) if ends]
    assert len(ranges) > 1
    for item, low, high in ranges:
        assert low <= item.points <= high
        assert passes(item.name, low, settings, runner) and passes(item.name, high, settings, runner)
        assert not passes(item.name, high + 1, settings, runner)
        assert low == 0 or not passes(item.name, low - 1, settings, runner)


@pytest.mark.slow
def test_an_item_that_fails_at_its_own_price_has_no_range():
    *_, of_the_sword = appraised(settings=SMALL | {"weapons.sword.points": 90}).fair_ranges()
    assert of_the_sword is None


@pytest.mark.slow
def test_the_underhive_example_has_no_must_have_in_a_duel_and_is_varied():
    # Its prices are for warbands, which its own claims guard.
    found = appraised(EXAMPLES / "underhive.toml")
    assert len(found.pairs.names) >= 10 and "must-have" not in verdicts(found).values()
    assert set(np.nanargmax(found.where_best.scores, axis=0)) == set(range(len(found.pairs.names)))
    points = [by_name(found)[name].points for name in ("knife", "club", "axe", "spear", "sword", "chainsword")]
    assert points == sorted(points)
