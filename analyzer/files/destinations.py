"""Writing a file whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from analyzer.errors import InputError, Where, at, quote
from analyzer.files.text import PathLike
from analyzer.locations import user_path


def scratch_beside(path: Path) -> Path:
    """Return a free name in the same folder, from which a file can be moved into place in one step."""
    return path.with_name(f".{path.name[:40]}.{secrets.token_hex(4)}.tmp")


def refuse_inputs(path: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse to write to a file that is one of the inputs, under whatever name."""
    target = user_path(path)
    for source in map(user_path, inputs):
        if os.path.exists(target) and os.path.exists(source) and os.path.samefile(target, source):
            raise InputError("is one of the input files, and will not be overwritten", where=Where(file=str(path)))


def check(path: PathLike, suffixes: Collection[str], inputs: Iterable[PathLike] = ()) -> Path:
    """Return the file to write, having found a bad destination before the work starts."""
    target = user_path(path)
    refuse_inputs(target, inputs)
    with at(Where(file=str(path))):
        if target.suffix.lower() not in suffixes:
            raise InputError(f"the name must end in one of {', '.join(suffixes)}, not {quote(target.suffix)}")
        try:
            _check_writable(target)
        except OSError as error:
            raise cannot_write(error) from None
    return target


def _check_writable(target: Path) -> None:
    if target.is_dir():
        raise InputError("is a folder")
    if not target.parent.is_dir():
        raise InputError(f"the folder {quote(target.parent)} does not exist")
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError("is read-only")
    probe = scratch_beside(target)
    probe.touch()
    probe.unlink()


def cannot_write(error: OSError) -> InputError:
    return InputError(f"cannot be written ({error.strerror or error})")


@contextmanager
def atomically(path: PathLike) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` once the block has ended well."""
    target = Path(os.path.realpath(user_path(path)))
    scratch = scratch_beside(target)
    try:
        yield scratch
        if target.exists():
            shutil.copymode(target, scratch)
        os.replace(scratch, target)
    except OSError as error:
        raise cannot_write(error).at(Where(file=str(path))) from None
    finally:
        scratch.unlink(missing_ok=True)
