"""How a designer's stat is typed: as a fighter's own value, and as what a weapon or a trait does to it."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from analyzer.dice.notation import TENS_AND_UNITS, Dice
from analyzer.errors import InputError, quote
from analyzer.model.fields import Choice, Whole

MOST_STAT = 100_000
ADDS, REPLACES, LOWEST, HIGHEST = "adds", "replaces", "lowest", "highest"
KIT = Choice.of(
    {
        ADDS: "a weapon or a trait adds to it",
        REPLACES: "a weapon's or a trait's value takes the place of his own",
        LOWEST: "he has the lowest of his own value and his kit's",
        HIGHEST: "he has the highest of his own value and his kit's",
    }
)
"""The values of a stat's key `kit`."""

_FLAGS = {"true": 1, "yes": 1, "false": 0, "no": 0}
_NOTHING = ("", "-", "–", "—", "none", "user", "as user")
_ROLL = re.compile(r"([0-9]{1,5}) ?\+")
SWITCHED_OFF = "false"


def as_dice(value: int | str) -> Dice:
    """Return a stat's value as dice. A number is no dice, and a bonus."""
    return Dice.parse(value) if isinstance(value, str) else Dice(0, 1, int(value))


@dataclass(frozen=True)
class StatKind(Whole):
    """A fighter's own value of a stat: a whole number, or dice as text."""

    is_flag: bool = False
    kit: str = ADDS

    def parse(self, raw: object) -> int | str | None:  # type: ignore[override]
        if isinstance(raw, Dice | str) and "d" in str(raw).lower():
            return self._dice(str(raw))
        number = self._number(raw)
        return bool(number) if self.is_flag and number in (0, 1) else number

    def _dice(self, text: str) -> int | str:
        dice = Dice.parse(text)
        if not dice.count:
            return dice.bonus
        if dice.sides in TENS_AND_UNITS:
            raise InputError(f"{quote(text)} may mean tens and units; roll those in a step, as 10 * d6 + d6")
        if self.kit in (LOWEST, HIGHEST):
            raise InputError(f'{quote(text)} is dice, and a stat with kit = "{self.kit}" holds only numbers')
        return str(dice)

    def _number(self, raw: object) -> int:
        typed = raw
        if isinstance(raw, bool | str):
            text = str(raw).strip().lower()
            typed = _FLAGS.get(text, text.removesuffix("+"))
        try:
            number = super().parse(typed)
        except InputError:
            number = None
        if number is None:
            allowed = f"a whole number from {self.low:,} to {self.high:,}, or dice such as 1d6+1"
            raise InputError(f"must be {'true or false' if self.is_flag else allowed}, not {quote(raw)}")
        return number

    def others(self, value: int | str | None) -> list[int]:
        if isinstance(value, str):
            return []
        return [not value] if self.is_flag else super().others(value)

    def describe(self) -> str:
        if self.is_flag:
            return "true, false"
        return "a whole number" if self.kit in (LOWEST, HIGHEST) else "a whole number, or dice such as 1d6+1"

    def priced(self, field: str, value: int | str | None) -> dict[str, float]:
        if isinstance(value, str):
            raise InputError(f"{field}: only numbers can be priced, not {value}")
        return {field: int(value or 0)}


class KitEffect(NamedTuple):
    """What one weapon or trait does to one stat."""

    action: Literal["adds", "gives", "switches off"]
    """To give is to offer a value in place of the fighter's own."""
    amount: Dice


@dataclass(frozen=True)
class KitKind(StatKind):
    """What a weapon or a trait does to a stat. Configs, `--set` and rosters all read it with `parse`.

    Each value has one spelling, which `parse` returns and `effect` explains:

    | Typed | Under `adds` | Under the other three |
    | --- | --- | --- |
    | nothing, `-`, `User` | 0 | None |
    | 2, `1d8` | the same, and it adds | the same, and it is a value |
    | the text `+1`, `-1`, `+1d4` | 1, -1, "1d4" | the same text, and it adds |
    | the number -1, or `=-1` | -1 | "=-1", a value, which text alone could not tell from adding |
    | `4+` | "4+", which `effect` refuses | 4 |
    | `false` | "false" if it `switches_off`, or else 0 | "false" if it `switches_off`, or else None |
    """

    switches_off: bool = False
    """Whether the stat is a flag whose default is true."""

    @property
    def nothing(self) -> int | None:
        """The value of kit that leaves the stat alone."""
        return 0 if self.kit == ADDS else None

    def parse(self, raw: object) -> int | str | None:  # type: ignore[override]
        text = str(raw).strip().lower().replace("−", "-") if isinstance(raw, str | bool | Dice) else None
        if raw is None or text in _NOTHING:
            return self.nothing
        if text is None:
            return self._as_value(self._number(raw))
        if _FLAGS.get(text) == 0:
            return SWITCHED_OFF if self.switches_off else self.nothing
        if roll := _ROLL.fullmatch(text):
            return f"{int(roll[1])}+" if self.kit == ADDS else int(roll[1])
        if text.startswith(("+", "-")) and self.kit != ADDS:
            amount = self._amount(text)
            return f"+{amount}" if isinstance(amount, str) else f"{amount:+}"
        return self._as_value(self._amount(text if self.kit == ADDS else text.removeprefix("=")))

    def _amount(self, text: str) -> int | str:
        if "d" in text:
            return self._dice(text.removeprefix("+"))
        return self._number(re.sub(r"^([+-]) +", r"\1", text))

    def _as_value(self, amount: int | str) -> int | str:
        if self.kit != ADDS and isinstance(amount, int) and amount < 0:
            return f"={amount}"
        return amount

    def effect(self, value: int | str | None) -> KitEffect | None:
        """Return what a parsed value does to the stat, or None if it does nothing.

        A roll under `adds` is refused here and not by `parse`, so that it spoils only its own fights.
        """
        if value == self.nothing or value is None:
            return None
        if value == SWITCHED_OFF:
            return KitEffect("switches off", as_dice(0))
        text = str(value)
        if text.endswith("+"):
            raise InputError(
                f'{quote(text)} is a roll, but kit adds to this stat. Give the stat kit = "lowest" under [stats], '
                "or write how much the kit changes it, as in -1"
            )
        bare = text.lstrip("+=")
        amount = as_dice(bare if "d" in bare else int(bare))
        is_added = self.kit == ADDS or text.startswith(("+", "-"))
        return KitEffect("adds" if is_added else "gives", amount)

    def gives_value(self, value: int | str | None) -> bool:
        """Return whether a parsed value is offered in place of the fighter's own."""
        effect = None if self.kit == ADDS else self.effect(value)
        return effect is not None and effect.action == "gives"

    def describe(self) -> str:
        if self.kit == ADDS:
            return f"{super().describe()}, or false" if self.switches_off else super().describe()
        return f"a value ({super().describe()}), or one with a sign, which adds"
