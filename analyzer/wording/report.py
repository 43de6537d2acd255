"""What a report says of itself."""

from pathlib import PurePath

from analyzer import words
from analyzer.settings.config import Config
from analyzer.wording.conditions import settings_told
from analyzer.wording.verdict import Verdict

NO_VERDICTS = Verdict("The report has no verdicts.")
_MOST_CHANGES_TOLD = 3


def basis_of(config: Config, changed: str) -> str:
    """Say what the report rests on. Files go by their bare names, so that the bytes do not depend on the folder."""
    if config.sources:
        game = f"Read from {', '.join(PurePath(source).name for source in config.sources)}."
    else:
        game = "Your own game." if config.mechanic else "The default game."
    if config.mechanic:
        return f"{game} The odds follow your own steps; the method lists them, and any house ruling of ours."
    sentences = [game]
    changes = dict(setting.partition("=")[::2] for setting in changed.split(";") if setting)
    if len(changes) > _MOST_CHANGES_TOLD:
        sentences.append(f"{words.count(len(changes), 'setting')} are changed or new.")
    elif changes:
        sentences.append(f"Changed: {settings_told(changes, config.games)}.")
    sentences.append("The odds rest on house rules as well as the games' own; the method lists each with its origin.")
    return " ".join(sentences)
