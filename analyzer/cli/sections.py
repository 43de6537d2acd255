"""Turning functions into commands, and listing them in --help under the question that they answer."""

import inspect
import sys
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import typer
from typer.core import TyperGroup

from analyzer import progress
from analyzer.cli.options import Call

Command = Callable[..., None]


class Section:
    """The commands that answer one question, in the order of their definitions."""

    def __init__(self, question: str) -> None:
        self._question = question
        self._commands: list[Command] = []

    def command(self, *groups: tuple[str, ...]) -> Callable[[Command], None]:
        """Register a function whose first parameter is a Call, and give its command these groups of options."""
        offered = tuple(name for group in groups for name in group)

        def register(function: Command) -> None:
            self._commands.append(_with_options(function, offered))

        return register

    def add_to(self, app: typer.Typer) -> None:
        for command in self._commands:
            about = inspect.getdoc(command) or ""
            summary = about.partition("\n")[0]
            app.command(command.__name__, help=about, short_help=summary, rich_help_panel=self._question)(command)


_SHARED = inspect.signature(Call).parameters


def _with_options(function: Command, offered: tuple[str, ...]) -> Command:
    """Return the function as typer must see it: with the offered fields of Call as parameters, in place of the Call.

    Typer makes a command's options from its signature, so this is how many commands share one declaration.
    """

    def run(**arguments: Any) -> None:
        call = Call(offered=offered, **{name: arguments.pop(name) for name in offered})
        with progress.shown_by(progress.bar) if sys.stderr.isatty() else nullcontext():
            function(call, **arguments)

    _call, *own = inspect.signature(function).parameters.values()
    parameters = [*own, *(_SHARED[name] for name in offered)]
    run.__name__, run.__doc__ = function.__name__, function.__doc__
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


class SectionedHelp(TyperGroup):
    """A list of commands under their questions. Typer itself groups them only in its boxed style of help."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Write the list. The types of the parameters are in a private part of typer."""
        width = max(map(len, self.commands))
        sections: dict[str, list[tuple[str, str]]] = {}
        for name, command in self.commands.items():
            question = getattr(command, "rich_help_panel", "")
            sections.setdefault(question, []).append((name.ljust(width), command.short_help or ""))
        for question, rows in sections.items():
            formatter.write(f"\n{question}\n")
            with formatter.indentation():
                formatter.write_dl(rows)
