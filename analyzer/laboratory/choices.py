"""Do the choices matter? What each option is worth to A and what best play does, as the command `tactics` has it."""

from analyzer import words
from analyzer.laboratory import figures
from analyzer.laboratory.controls import View, concluding
from analyzer.laboratory.setup import Setup
from analyzer.questions.choices import Choices, choices
from analyzer.settings.catalogue import choices_in
from analyzer.study.runner import Runner
from analyzer.wording import choices as wording


def has_choices(setup: Setup) -> bool:
    """Return whether a duel is on show whose steps hold a choice."""
    return setup.sweep is not None and not setup.book.members and bool(choices_in(setup.book))


def _options(found: Choices) -> View:
    rows = []
    for choice in found.choices:
        for one in choice.options:
            name = f"{choice.name}: {wording.option_name(choice, one.option.number)}"
            if verdict := wording.option_verdict(found, choice, one):
                name += f" ({verdict})"
            rows.append([name, *map(words.percent, (one.used, one.banned, one.always))])
    return figures.table("Each option", ("Option", "Used", "Banned", "Always"), rows, is_open=True)


def _best_play(found: Choices) -> list[View]:
    tables = []
    for choice in found.choices:
        rows = [
            (
                wording.situation_in_words(choice, situation) or "always",
                words.percent(situation.share, 0),
                wording.play_in_words(choice, situation),
            )
            for situation in choice.situations
        ]
        caption = f"What best play does: {choice.name}"
        tables.append(figures.table(caption, ("Situation", "Share", "Play"), rows, is_open=True))
    return tables


def view(setup: Setup, runner: Runner) -> View:
    assert setup.sweep
    found = choices(setup.sweep, runner)
    notes = [*wording.notes(found), wording.POLICY_KEY]
    layout: View = {"charts": [], "tables": [_options(found), *_best_play(found)], "warnings": [], "notes": notes}
    return concluding(wording.verdict(found), layout)
