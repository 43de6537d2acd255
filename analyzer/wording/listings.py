"""What is said above the list of rules, and above what was read from a roster."""

from collections.abc import Mapping

from analyzer import words
from analyzer.settings.catalogue import ORIGINS
from analyzer.wording.verdict import Verdict

ON_ORIGINS = Verdict(ORIGINS)


def what_was_read(counts: Mapping[str, int]) -> Verdict:
    """Return "Read 5 fighters and 1 gang." `counts` goes by section, such as "fighters"."""
    counted = (words.count(number, section.removesuffix("s")) for section, number in counts.items())
    return Verdict(f"Read {words.listed(counted)}.")
