"""The search by strides and halving, which finds how many steps from a start it takes for an answer to change.

Suppose that the answer first changes at 9 steps. Growing strides try 1, 2, 4, 7 and 11, where it has changed. Halving
then tries 9 and 8. A change that comes and goes within one stride is missed.
"""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class Search:
    """One search, which its owner drives: until it is `done`, he tries `next_steps` and tells it what he found.

    So the trials of many searches can be solved together. For a single search, `first_change` is simpler.
    """

    most_steps: int | None = None
    """The search goes no further than this. With None, it goes on until the answer changes."""
    stride: int = 1
    """The length of the first stride."""
    grows: bool = True
    """Whether each later stride is longer than that by half of the way that the search has come."""
    unchanged_at: int = 0
    """The most steps at which the answer is known to be as at the start."""
    changed_at: int | None = None
    """The fewest steps at which it is known to differ. Once the search is done, this is its result."""

    @property
    def done(self) -> bool:
        if self.changed_at is not None:
            return self.changed_at == self.unchanged_at + 1
        return self.most_steps is not None and self.unchanged_at >= self.most_steps

    @property
    def next_steps(self) -> int:
        if self.changed_at is not None:
            return (self.unchanged_at + self.changed_at) // 2
        steps = self.unchanged_at + self.stride
        if self.grows:
            steps += self.unchanged_at // 2
        return steps if self.most_steps is None else min(steps, self.most_steps)

    def learn(self, has_changed: bool) -> None:
        """Take in what was found at `next_steps`."""
        if has_changed:
            self.changed_at = self.next_steps
        else:
            self.unchanged_at = self.next_steps


def first_change(has_changed: Callable[[int], bool], *, stride: int = 1) -> int:
    """Return the number of steps at which `has_changed` comes to hold. It must do so in the end."""
    search = Search(stride=stride)
    while not search.done:
        search.learn(has_changed(search.next_steps))
    return search.unchanged_at + 1
