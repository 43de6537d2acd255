"""What each notebook says in words, held against what its cells found.

Each function runs in the notebook's own kernel, after its last cell. It gets that kernel's variables, and `says`,
which fails unless the notebook's text has a phrase. So neither the text nor the results can change alone.
"""

import analyzer


def tour(found, says):
    fair, surprise, bushwhack = found.starts["a_victory"]
    says(f"win only {fair:.0%} of fights")
    says(f"needs about {analyzer.worth('F3 knife', 'F3 sword', 'fightin')['worth'][0]:.1f} more dice")
    says(f"lifts the master to {surprise:.0%}, still short of even; only a bushwhack, at {bushwhack:.0%}")
    assert fair < surprise < 0.5 < bushwhack


def short_weapon(found, says):
    says(f"at +500 a knife beats an axe {found.harder['a_victory'].iloc[-1]:.0%} of the time")
    ways = analyzer.grid("knife", "sword", vary=found.ways, exact=True)
    by_way = ways.pivot(index="wounds", columns="duel.reach", values="a_victory")
    says("They narrow the gap, but the knife is still only the worse weapon")
    assert by_way.ge(by_way["always"], axis=0).all(axis=None) and (by_way < 0.5).all(axis=None)

    wins = found.lasting.set_index(["wounds", "protection"])["a_victory"]
    says(f"beats the sword {wins[1, 0]:.0%} of the time between unarmoured fighters with one wound")
    says(f"and {wins[2, 0]:.0%} with two")
    says(f"with a 3+ save, it wins {wins[1, 4]:.0%} even at one wound")
    says("the sword wins the short fights and the knife the long ones")
    rounds = found.odds.tables["rounds"].set_index("round")
    assert (
        rounds["b_victory"][2] > rounds["a_victory"][2] and (rounds["a_victory"] > rounds["b_victory"]).loc[4:20].all()
    )


def brawl_tactics(found, says):
    losses, short = found.tactics.tables["losses"].set_index("plan")["loss"] * 100, found.tactics.tables["best_plan"]
    says(f"A plan of ten entries gives up {short['loss'][0] * 100:.1f} fights in 100 against perfect play")
    says(f"the stock clincher {losses['clincher']:.0f}, and `kick, punch` {losses['kicker']:.0f}")
    says("Clinch while the foe is fresh, then punch")
    assert short["entries"][0] == 10 and "clinch if not foe_held and foe_hp >" in short["plan"][0]
    says("the choke, the headlock and the head kick can be banned at almost no cost")
    assert set(found.tactics.about["idle"]) == {"choke", "headlock", "head-kick"}
    says("the clincher loses to the kicker at every skill from 30 to 90")
    simple = found.escapes[found.escapes["brawl.escape"] == "test"]
    assert len(simple) == 7 and (simple["a_victory"] < simple["b_victory"]).all()


def spreadsheet(found, says):
    league = found.league.set_index("name")
    says(f"Lanky is the best bargain: he costs 35 points and fights like {league['fair_points']['Lanky']:.0f}")
    assert (league["fair_points"] - league["points"]).idxmax() == "Lanky" and league["points"]["Lanky"] == 35
    says("Knuckles, with no weapon, is worth half his price")
    assert 0.45 < league["fair_points"]["Knuckles"] / league["points"]["Knuckles"] < 0.55
    says("a sword is worth nearly four dice")
    assert 35 < analyzer.cost(anchor="fightin=10", config=found.game).set_index("item")["points"]["sword"] < 40

    says("hitting on 4+. It moves no favourite in the gang")
    assert found.fix.about["lines"] == "[duel]\nhit_on = 4" and not found.change["flips"].any()
    pairs = found.change.to_dict("records")
    gains = {pair["b"]: pair["change"] for pair in pairs if pair["a"] == "Slip"}
    gains |= {pair["a"]: pair["b_change"] for pair in pairs if pair["b"] == "Slip"}
    least, most = sorted(100 * gains[name] for name in ("Lanky", "Old Jürgen"))
    says(f"Slip gains {least:.0f} to {most:.0f} fights in 100 against the gang's two cheaper swordsmen")
    says("his claim only just inside its range")
    assert 0.88 < found.fix.tables["claims"]["value"][0] < 0.9


def armoury(found, says):
    def best_everywhere(answer):
        scores = answer.tables["situations"].pivot(index="item", columns="situation", values="score").dropna(axis=1)
        return set(scores.index[(scores >= scores.max() - 0.02).all(axis=1)])

    says("The guessed prices left traps and must-haves")
    assert {"trap", "must-have"} <= set(found.draft["verdict"])
    says("one weapon was best everywhere")
    assert best_everywhere(found.draft) == {"sword"} and not best_everywhere(found.revised)
    says("a wide range of prices was fair")
    assert set(found.balanced["verdict"]) == set(found.fitted["verdict"]) == {"fair"}
    says("still leave some sizes of warband without a chance")
    sizes = found.warbands.tables["sizes"]
    assert sizes["score"][sizes["points"] > 240].min() < 0.35


def longer_weapon(found, says):
    says("Under `net-hits` a single point is already too much")
    assert found.wins["net-hits"][1] > 0.65
    level, *ahead = found.wins["strike-order"]
    says(f"Under `strike-order` the longer weapon wins only {ahead[0]:.0%}, however much longer it is")
    assert level < min(ahead) and max(ahead) - min(ahead) < 1e-9 and max(ahead) < 0.6

    feel = found.feel.set_index("config")
    says("`opposed-d20` is the quickest, by far the lightest in dice, and has the fewest empty exchanges")
    assert set(feel[["rounds", "dice", "quiet"]].idxmin()) == {"opposed-d20.toml"}
    says(f"It then wins {found.wins['opposed-d20'][4]:.0%} of the fights between average fighters")
    says("about two points of Fight make up for it, and it matters less among heroes with many wounds")
    assert round(analyzer.worth("average", "reach=4", "fight", config="opposed-d20.toml")["worth"][0]) == 2
    assert found.frame[found.frame["weapons.spear.reach"] == 4]["a_victory"].is_monotonic_decreasing
    says(f"{feel['sudden']['opposed-d20.toml']:.0%} of the fights are over in one exchange")
    says(f"takes {feel['dice']['net-hits.toml']:.0f} dice a fight")


CHECKS = {"1": tour, "2": short_weapon, "3": brawl_tactics, "4": spreadsheet, "5": armoury, "6": longer_weapon}
