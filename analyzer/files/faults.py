"""The faults that keep a config from opening, gathered so that they can be reported at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from analyzer.errors import InputError, Where
from analyzer.settings.spoiled import refuse


class Faults(list[InputError]):
    """Faults in the order in which they were found."""

    def add(self, where: Where, cause: InputError | str) -> None:
        error = cause if isinstance(cause, InputError) else InputError(cause)
        self.append(error.at(where))

    @contextmanager
    def at(self, *places: Where | str) -> Iterator[None]:
        """Keep an InputError that is raised inside, and go on. Its `places` are given from the widest inward."""
        try:
            yield
        except InputError as error:
            for place in reversed(places):
                error = error.at(place)
            self.append(error)

    def refuse(self) -> None:
        """Raise one error for all the faults, if there are any."""
        refuse(self)
