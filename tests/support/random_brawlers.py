"""Random brawlers and plans, as the die-by-die roller takes them."""

from oracles.brawl_by_dice import ATTACKS

CONDITIONS = ["held", "foe_held", "not foe_held", "foe_prone", "not foe_winded", "ap >= 5", "foe_held and ap != 3"]
ON_HIT_POINTS = ["hp < 10", "foe_hp <= 8", "hp > 6 and not foe_prone", "foe_hp == 11"]


def random_plan(rng, conditions):
    actions = rng.choices([*ATTACKS, "knee", "choke", "escape", "stand"], k=rng.randint(1, 4))
    return [*((action, rng.choice([None, *rng.sample(conditions, 2)])) for action in actions), ("punch", None)]


def written(plan):
    return ", ".join(f"{action} if {condition}" if condition else action for action, condition in plan)


def random_brawler(rng, conditions):
    return {
        **{name: rng.randint(2, 9) for name in ("strength", "perception", "endurance", "agility", "luck")},
        **{name: rng.randint(40, 85) for name in ("unarmed", "melee", "athletics", "body_control")},
        "hp": rng.choice([None, 12, 20]),
        "armour": rng.choice([0, 0, 2, 7]),
        "boots": rng.random() < 0.5,
        "male": rng.random() < 0.5,
        "holding": rng.choice(["nothing", "nothing", "melee", "handgun", "rifle"]),
        "plan": random_plan(rng, conditions),
    }
