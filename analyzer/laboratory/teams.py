"""A team's text as a form with a line for each member, and what an edit in the form does to the text."""

from collections.abc import Collection, Mapping, Sequence

from analyzer.errors import InputError, at
from analyzer.games.teams import COPIES, COUNT, MEMBERS, Member, Members
from analyzer.laboratory import texts, wording
from analyzer.laboratory.controls import View, control
from analyzer.laboratory.fighters import FighterText
from analyzer.laboratory.setup import Setup
from analyzer.model.fields import Setting, settings_of
from analyzer.settings import paths, sizes, teams
from analyzer.settings.fighters import Spec
from analyzer.settings.paths import NOT_IN_A_FIGHT, Place

NUMBER = "number"
"""After a side, the key of how many fighters it has in all."""
_HOW_MANY = Setting(1, COUNT, "How many", "house")
_MOST_LINES = 50
"""A team of more lines than this is edited as text."""


class TeamText:
    """One side of a gang fight. Making it raises an InputError if the text does not even list members."""

    def __init__(self, setup: Setup, side: str, spec: Spec) -> None:
        book = setup.book
        assert book.members
        self._setup, self._side, self._member_book = setup, side, book.members
        self._character = teams.describe(spec, book.game, book.members.game, book.config)
        self._base = texts.named_in(book, spec) if isinstance(spec, str) else None
        self._members = self._listed(self._character.fields[MEMBERS])

    def _listed(self, members: object) -> list[Member]:
        book = self._member_book
        listed = teams.MemberReader(self._setup.game, book.game, book.config).members(
            teams.members_in({MEMBERS: members})
        )
        return [Member(count, texts.of_spec(book, who, self._side)) for count, who in listed]

    def _member(self, number: int) -> FighterText:
        return FighterText(self._setup, self._side, self._members[number].fighter)

    def _is_own(self, field: str) -> bool:
        return field in settings_of(self._setup.game.fighter)

    def value(self, field: str) -> object:
        """Return a field of the team's own, as its text, the config or the default gives it."""
        if field == MEMBERS:
            return str(Members(self._members))
        book, place = self._setup.book, paths.locate(self._setup.game, f"{self._side}.{field}")
        filed = book.value(place if place.path in book.filed else paths.locate(book.game, field))
        return self._character.fields.get(field, filed)

    def in_force(self, field: str) -> object:
        """Return a field's value. A member's field has one only if all of them agree on it."""
        if self._is_own(field):
            return self.value(field)
        values = {self._member(number).in_force(field) for number in range(len(self._members))}
        return values.pop() if len(values) == 1 else None

    def picked(self) -> str:
        return self._base.name if self._base else ""

    def controls(self, prefix: str) -> list[View]:
        """Return the team's own controls. One shows unasked if it is set, or if the fight touches its topic."""
        sweep, controls = self._setup.sweep, []
        touched = sweep.topics() - {""} if sweep else set()
        for field, declared in settings_of(self._setup.game.fighter).items():
            if field != MEMBERS and paths.is_in_a_fight(field, declared):
                view = control(self._setup, paths.locate(self._setup.game, prefix + field), self.value(field))
                view["main"] = declared.topic in touched or self.value(field) != declared.default
                if field == COPIES:
                    view["label"] = wording.label(self._setup.book, paths.locate(self._setup.game, COPIES))
                controls.append(view | {"compact": False})
        return controls

    def lines(self) -> list[View]:
        """Return each member's form. Its keys are the side, his place in the list and a field, as in `a 0 count`."""
        if len(self._members) > _MOST_LINES:
            return []
        lines: list[View] = []
        for number, (count, text) in enumerate(self._members):
            key = f"{self._side} {number}"
            how_many = control(self._setup, Place(f"{key} count", "fighter", "", "", _HOW_MANY), count)
            lines.append(
                {"key": key, "count": how_many, "text": text, "controls": self._member(number).controls(f"{key} ")}
            )
        return lines

    def _written(self, members: Sequence[Member], fields: Mapping[str, object]) -> str:
        """Return a team's text. It keeps the name from the roster for as long as it has those members."""
        if self._base and members == self._members:
            start, unsaid = self._base.name, dict(self._base.fields)
        else:
            start, unsaid = str(Members(members)), {}
        own = {field: value for field, value in fields.items() if field not in (MEMBERS, *NOT_IN_A_FIGHT)}
        said = [texts.spelt_out(field, value) for field, value in own.items() if (field, value) not in unsaid.items()]
        count_could_be_the_last_members = COPIES in own and len(members) > 1 and not unsaid
        return (", " if count_could_be_the_last_members else " ").join([start, *said])

    @property
    def text(self) -> str:
        declared = settings_of(self._setup.game.fighter)
        fields = {field: value for field, value in self._character.fields.items() if value != declared[field].default}
        return self._written(self._members, fields)

    def with_field(self, place: Place, raw: str) -> str:
        """Return the text with another value. A member's field changes every one of them."""
        fields = dict(self._character.fields)
        if place.field == MEMBERS:
            return self._written(self._listed(place.parse(raw)), fields)
        if not self._is_own(place.field):
            changed = [self._member(number).with_field(place, raw) for number in range(len(self._members))]
            return self._written(
                [Member(old.count, new) for old, new in zip(self._members, changed, strict=True)], fields
            )
        fields.pop(place.field, None)
        if raw.strip():
            fields[place.field] = place.parse(raw)
        return self._written(self._members, fields)

    def with_number(self, raw: str) -> str:
        """Return the text with this many fighters in all."""
        copies, fields = self.value(COPIES), {**self._character.fields}
        assert isinstance(copies, int)
        members = sizes.resized(sizes.written_out(self._members, copies), COUNT.parse(raw) or 1)
        fields.pop(COPIES, None)
        if self._base and copies > 1:  # The roster's own count must not multiply them again.
            fields[COPIES] = 1
        return self._written(list(members), fields)

    def without_gear(self, gone: Collection[str]) -> str:
        members = [Member(one.count, self._member(at).without_gear(gone)) for at, one in enumerate(self._members)]
        if members == self._members:
            return self._setup.state.text_of(self._side)
        return self._written(members, self._character.fields)

    def with_another(self, text: str) -> str:
        """Return the text with one more fighter. If his like is there already, he joins that line."""
        members = list(self._members)
        number = next((number for number, member in enumerate(members) if member.fighter == text), None)
        if number is None:
            members.append(Member(1, text))
        else:
            members[number] = Member(members[number].count + 1, text)
        return self._written(members, self._character.fields)

    def with_member(self, number: int, what: str, raw: str) -> str:
        """Return the text with a change to his `count`, his `text` or a field. `remove` is given his text."""
        members = list(self._members)
        if number >= len(members):
            raise InputError("that member is no longer there")
        count, text = members[number]
        if what == "remove":
            if raw != text:  # A second press has come before the list was drawn again.
                raise InputError("that member is no longer there")
            del members[number]
        elif what == "count":
            with at("count"):
                members[number] = Member(COUNT.parse(raw) or 1, text)
        elif what == "text":
            self._member_book.character(raw)
            members[number] = Member(count, raw.strip())
        else:
            place = paths.locate(self._member_book.game, f"{self._side}.{what}")
            members[number] = Member(count, self._member(number).with_field(place, raw))
        return self._written(members, self._character.fields)
