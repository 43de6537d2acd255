"""Installs borrow this environment's dependencies, so that nothing is downloaded."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from support.helpers import ROOT

import analyzer


def run(*line, **options):
    return subprocess.run([str(word) for word in line], check=True, capture_output=True, text=True, **options).stdout


def install(what, site):
    """Return the files of the package and of its command, by their paths."""
    options = "--no-deps", "--no-compile", "--no-index", "--no-build-isolation"
    run(sys.executable, "-m", "pip", "install", *options, "--target", site, what)
    files = [*site.glob("analyzer/**/*"), *site.glob("bin/*")]
    return {file.relative_to(site): file.read_bytes() for file in files if file.is_file()}


def test_a_wheel_and_git_install_the_same_which_draws_a_grid_and_writes_a_lab_outside_the_checkout(tmp_path, program):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "analyzer", source / "analyzer", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", source)
    (wheel,) = Path("dist").glob("*.whl")
    git = [program("git"), "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "-m", "source"]):
        run(*git, *step, cwd=source)
    assert install(wheel, site) == install(f"git+{source.as_uri()}", tmp_path / "from-git")

    environment = os.environ | {"PYTHONPATH": str(site)}
    assert str(site) in run(sys.executable, "-c", "import analyzer; print(analyzer.__file__)", env=environment)
    run(site / "bin/melee-odds", "init", "--ci", env=environment)
    vary = ["--vary", "a.fightin=1..3", "--vary", "b.fightin=1..3"]
    run(site / "bin/melee-odds", "grid", "knife", "axe", *vary, "--plot", "grid.png", env=environment)
    assert Path("grid.png").read_bytes().startswith(b"\x89PNG")
    run(site / "bin/melee-odds", "lab", "--out", "installed.html", env=environment)
    assert Path("installed.html").read_bytes() == analyzer.lab(config="balance.toml").read_bytes()
    assert (site / "analyzer/py.typed").exists() and (site / "analyzer/reporting/templates/explorer.js").exists()
