"""The commands, in one module for each of the designer's questions.

Each calls the public function of the same name, and delivers what it returns.
"""

from typing import Annotated

import typer
from typer import Option

import analyzer
from analyzer.cli.commands import balance, fights, sharing, tactics
from analyzer.cli.sections import SectionedHelp

app = typer.Typer(
    cls=SectionedHelp, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
for section in (fights.section, tactics.section, balance.section, sharing.section):
    section.add_to(app)


def _version(asked: bool) -> None:
    if asked:
        print(f"melee-odds {analyzer.__version__}")
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[bool, Option("--version", callback=_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    """Odds and balance answers for tabletop close combat.

    \b
    Three things to try:
      melee-odds duel "F6 knife" "F3 sword" --explain    who wins, and one fight told
      melee-odds init --example                          games to start your own from
      melee-odds report                                  every balance answer, on one page

    Exit status: 0 done, 1 a claim fails, 2 bad input or a failed write or worker, 3 a fault in melee-odds.
    """
