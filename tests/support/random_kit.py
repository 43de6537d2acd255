"""Seeded random armouries, fighters and rules: as dicts for the die-by-die rollers, and as settings for the product."""

from analyzer import Fighter, Trait, Weapon

ROLL_EFFECTS = {
    "dice": (-1, 1, 2),
    "foe_dice": (-2, -1, 1),
    "accuracy": (-1, 1, 2),
    "rerolls": (1, 2),
    "parry": (1,),
    "score": (-1, 1),
    "keen": (-1, 1, 3),
    "wins_draws": (True,),
}
LATER_EFFECTS = {"extra_damage": (-1, 1), "pierce": (1, 2), "toughness": (-4, -1, 1), "protection": (1, 2, 6)}
CONDITIONS = ("first", "charging", "charged", "wounded", "foe_wounded", "won_last", "foe_has arm0", "foe_has t1")


def effects(rng, how_many, choices):
    return {name: rng.choice(choices[name]) for name in rng.sample(sorted(choices), how_many)}


def trait(rng, name, conditions):
    late = rng.random() < 0.3
    choices = {**LATER_EFFECTS, "modifier": (-1, 2)} | ({} if late else ROLL_EFFECTS)
    chosen = ["critical"] if late else rng.sample(conditions, rng.choice([0, 1, 1, 1, 2]))
    when = " and ".join(rng.choice(["", "", "not "]) + condition for condition in chosen)
    return {"name": name, **effects(rng, 2, choices), **({"when": when} if when else {})}


class Armoury:
    def __init__(self, rng, conditions=CONDITIONS):
        self.rng = rng
        self.traits = [trait(rng, f"t{number}", conditions) for number in range(5)]
        self.weapons = [
            {
                "name": f"arm{number}",
                "reach": rng.randint(1, 3),
                "damage": rng.choice([1, 1, 2, "1d3"]),
                "traits": rng.sample(self.traits, rng.randint(0, 1)),
                **rng.choice([{}, {"modifier": 1}, {"modifier": -1}, {"strength": 4}]),
                **effects(rng, rng.randint(0, 1), ROLL_EFFECTS | LATER_EFFECTS),
            }
            for number in range(4)
        ]
        self.rules = {
            "reach": rng.choice(["always", "first", "closing", "reversing", "dice"]),
            "closes_on": rng.choice(["win", "draw"]),
            "charge_dice": rng.randint(1, 2),
            "strikes_with": rng.choice(["strongest", "longest"]),
            "critical_on": rng.choice(["total", "dice"]),
            "critical_margin": rng.randint(2, 3),
            "wound": rng.choice(["opposed", "opposed", "chart", "2d6"]),
            "reroll": rng.choice(["attack-dice", "all-dice"]),
            "reroll_explodes": rng.random() < 0.5,
            **rng.choice([{}, {}, {"reach_cap": 1}, {"explode_on": 5}]),
        }

    def fighter(self, most_wounds=3):
        rng = self.rng
        return {
            "fightin": rng.randint(3, 5),
            "body": rng.randint(3, 4),
            "wounds": rng.randint(1, most_wounds),
            "weapons": rng.choices(self.weapons, k=rng.choice([0, 1, 1, 1, 2, 2])),
            "traits": rng.choices(self.traits, k=rng.randint(0, 2)),
            **rng.choice([{}, {}, {}, {"modifier": 1}]),
            **effects(rng, rng.randint(0, 1), ROLL_EFFECTS | LATER_EFFECTS),
        }

    @property
    def settings(self):
        return {
            **{f"duel.{name}": value for name, value in self.rules.items()},
            **{f"traits.{one['name']}": Trait(**by_name(one)) for one in self.traits},
            **{f"weapons.{one['name']}": Weapon(**by_name(one)) for one in self.weapons},
        }


def by_name(fields):
    """With weapons and traits named instead of spelt out."""
    return {
        field: [one["name"] for one in value] if isinstance(value, list) else value
        for field, value in fields.items()
        if field != "name"
    }


def typed(fighter):
    return Fighter(**by_name(fighter))
