"""The balance answers from the shell, beside those of an earlier commit, in one run. It needs the git history.

Both versions are given that commit's example games. Usage: answers.py [COMMIT [REPEATS]]
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from measuring import against, side_by_side

ROOT = Path(__file__).parents[1]
COMMANDS = (
    # Its arguments, its example game, its cores and the target.
    (("report",), "", 2, 2.5),
    (("tactics", "average", "average"), "", 1, 4),
    (("tactics", "club boxing", "machete"), "wasteland", 1, 4),
    (("armoury",), "underhive", 1, 1),
)


def run(source: Path, arguments: tuple[str, ...]) -> None:
    """From the start of the process, in an empty folder. Compiled modules are kept, as they are in an install."""
    environment = os.environ | {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "analyzer", *arguments]
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)


def main(commit: str = "ebef6af", repeats: str = "3") -> None:
    print(f"Times as fast as {commit}")
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit, "analyzer"], cwd=ROOT, check=True, capture_output=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        for command, game, jobs, target in COMMANDS:
            config = ("--config", f"{folder}/analyzer/files/starters/examples/{game}.toml") if game else ()
            timed = partial(run, arguments=(*command, *config, "--jobs", str(jobs)))
            seconds = side_by_side({"old": partial(timed, Path(folder)), "new": partial(timed, ROOT)}, int(repeats))
            label = f"{' '.join(command)} ({seconds['new']:.1f} s, and there {seconds['old']:.1f} s)"
            against(label, seconds["old"] / seconds["new"], at_least=target)


if __name__ == "__main__":
    main(*sys.argv[1:])
