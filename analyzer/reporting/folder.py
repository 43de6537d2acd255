"""Putting a report into its folder: all of it or none, and never touching a file that is not the report's own."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from filelock import SoftFileLock, Timeout

from analyzer import words
from analyzer.errors import InputError
from analyzer.files.destinations import refuse_inputs, scratch_beside
from analyzer.files.text import PathLike

MANIFEST = "manifest.json"
LOCK, PATIENCE_SECONDS = ".melee-odds.lock", 10
_PAGES = ("index.html", "lab.html", "report.md", "verdicts.md")
_OWN_NAME = re.compile(r"figures/[a-z0-9-]+\.png|data/[a-z0-9-]+\.csv|(index|lab)\.html|report\.md|verdicts\.md")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out. Unlike a FileLock, a SoftFileLock leaves no file behind in a folder that people commit."""
    try:
        with SoftFileLock(folder / LOCK, timeout=PATIENCE_SECONDS):
            yield
    except Timeout:
        raise InputError(
            f"{folder}: another run has been writing there for {PATIENCE_SECONDS} s; try again, "
            f"or if there is no other run, delete {folder / LOCK}"
        ) from None


def _owned(folder: Path) -> set[str]:
    """Return what the last report wrote. A manifest can only name files of the kinds that a report has."""
    if not os.path.lexists(folder / MANIFEST):
        return set()
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["made_by"] == "melee-odds":
            return {name for name in manifest["files"] if _OWN_NAME.fullmatch(name)} | {MANIFEST}
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{folder / MANIFEST}: is not the manifest of a report; move it away, or choose another folder")


def _refuse_strangers(folder: Path, names: Iterable[str], inputs: Iterable[PathLike]) -> set[str]:
    """Refuse to write these names over an input, or over a file that no report wrote. Return the report's own files."""
    owned, sources = _owned(folder), list(inputs)
    for name in {*names, *owned}:
        refuse_inputs(folder / name, sources)
    if strangers := sorted(name for name in names if os.path.lexists(folder / name) and name not in owned):
        raise InputError(
            f"{folder}: already holds {words.listed(strangers)}, which no report wrote; "
            "move that away, or choose another folder"
        )
    for name in ("figures", "data"):
        if os.path.lexists(folder / name) and not (folder / name).is_dir():
            raise InputError(f"{folder / name}: is in the way of the report's folder of that name")
    return owned


def check(folder: Path, inputs: Iterable[PathLike]) -> None:
    """Find a bad destination before the work starts."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise InputError(f"{folder}: cannot be the report's folder, as {nearest.name} is a file")
        probe = scratch_beside(nearest / "report")
        probe.touch()
        probe.unlink()
        if nearest == folder:
            with locked(folder):
                _refuse_strangers(folder, _PAGES, inputs)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror})") from None


def _swap(folder: Path, staging: Path, old: Iterable[str], new: Iterable[str]) -> None:
    """Rename the old files out and the new ones in. If a rename fails or is interrupted, those before it are undone."""
    moves = [(folder / name, staging / "old" / name) for name in old if (folder / name).is_file()]
    moves += [(staging / "new" / name, folder / name) for name in new]
    for _, target in moves:
        target.parent.mkdir(parents=True, exist_ok=True)
    begun = 0
    try:
        for source, target in moves:
            begun += 1
            os.replace(source, target)
    except BaseException:
        for source, target in reversed(moves[:begun]):
            if not source.exists():
                os.rename(target, source)
        raise


def _replace(folder: Path, owned: Iterable[str], files: Mapping[str, bytes]) -> None:
    """Write the files beside the report, and then swap them in. The old manifest goes last, and the new comes first."""
    # Not mkdtemp: on Windows its folder is for the owner alone, and files that are moved out of it stay so.
    staging = scratch_beside(folder / "report")
    staging.mkdir()
    try:
        for name, content in files.items():
            (staging / "new" / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / "new" / name).write_bytes(content)
        _swap(folder, staging, sorted(owned, key=lambda name: name == MANIFEST), files)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def publish(folder: Path, files: Mapping[str, bytes], inputs: Iterable[PathLike]) -> None:
    """Put the files in place. Reports that come to one folder at once take turns, and the last one stays."""
    manifest = json.dumps({"made_by": "melee-odds", "files": sorted(files)}, indent=1) + "\n"
    files = {MANIFEST: manifest.encode(), **files}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            _replace(folder, _refuse_strangers(folder, files, inputs), files)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}); the last report is as it was") from None
