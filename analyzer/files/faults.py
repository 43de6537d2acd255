"""The faults that keep a config from opening, gathered so that they can be reported at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from analyzer.errors import InputError, Where
from analyzer.settings.spoiled import refuse


class Faults(list[InputError]):
    """Faults in the order in which they were found."""

    def add(self, place: Where | str, cause: InputError | str) -> None:
        error = cause if isinstance(cause, InputError) else InputError(cause)
        self.append(error.at(place) if place else error)

    @contextmanager
    def at(self, place: Where | str = "") -> Iterator[None]:
        """Keep an InputError that is raised inside, at this place, and go on."""
        try:
            yield
        except InputError as error:
            self.add(place, error)

    def refuse(self) -> None:
        """Raise one error for all the faults, if there are any."""
        refuse(self)
