"""Chunks of trials and their random streams. A matchup gives the same counts wherever and however it is run."""

import hashlib
from collections.abc import Iterator

import numpy as np

_TIERS = ((200_000, 100_000), (1_000_000, 400_000))
"""Up to so many trials, chunks of this size. Small ones come first, so that a run to a precision can stop early."""
_LARGEST = 1_000_000


def chunks(trials: int, first: int = 0, done: int = 0) -> Iterator[tuple[int, int]]:
    """Yield each chunk's number and size, from chunk `first`, which starts after `done` trials."""
    while done < trials:
        size = min(next((size for limit, size in _TIERS if done < limit), _LARGEST), trials - done)
        yield first, size
        first, done = first + 1, done + size


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode("utf-8", "backslashreplace"), digest_size=16).hexdigest()


def stream(seed: int, identity: str, chunk: int) -> np.random.Generator:
    """Return a chunk's stream. SFC64 is numpy's fastest generator of raw bits, which is most of what is drawn."""
    return np.random.Generator(
        np.random.SFC64(np.random.SeedSequence(seed, spawn_key=(int(digest(identity), 16), chunk)))
    )
