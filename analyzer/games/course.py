"""The course of a fight: how long it lasts, how often nothing happens, and whether the first wound settles it."""

from typing import NamedTuple

import numpy as np

from analyzer.dice.pool import Chances


class Course(NamedTuple):
    """What the fights of a matchup add up to, for each fight. An exchange of a brawl is a round."""

    endings: Chances
    """Entry k is the chance that the fight ends with its exchange k + 1."""
    ends: float
    """The chance that it ends at all."""
    steps_to_the_end: float
    """The exchanges of the fights that end."""
    endless: float
    """The chance that it goes on for ever. None of the next three counts those fights in full."""
    exchanges: float
    quiet: float
    """The exchanges in which nobody loses a wound. A wound that heals at once was still lost."""
    dice: float
    """NaN if they were not counted."""
    first_wounds: float
    """The chance that one side alone loses the first wound."""
    comebacks: float
    """The chance that he does, and wins."""


def mean_course(courses: list[Course]) -> Course:
    """Return the course of several simulations together. Each has the same number of fights."""
    longest = max(course.endings.size for course in courses)
    endings = [np.pad(course.endings, (0, longest - course.endings.size)) for course in courses]
    totals = np.mean([course[1:] for course in courses], axis=0)
    return Course(np.mean(endings, axis=0), *totals)
