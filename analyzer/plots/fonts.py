"""Installed fonts for the letters that matplotlib's own font lacks, such as those of Chinese, Japanese and Korean."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def _has(font: FT2Font, letter: str) -> bool:
    return font.get_char_index(ord(letter)) != 0


def _plainest_first(path: str) -> tuple[bool, bool, str]:
    name = Path(path).name.lower()
    styled = any(style in name for style in ("bold", "italic", "oblique", "light", "thin", "black", "mono"))
    return styled, "sans" not in name, path


@cache
def _font_files() -> list[str]:
    """Ask the system for its fonts, since matplotlib's own list misses those installed after its first run."""
    return sorted(font_manager.findSystemFonts(), key=_plainest_first)


def _installed() -> Iterator[FT2Font]:
    for path in _font_files():
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # It is damaged, or holds only bitmaps.
            continue
        # Matplotlib cannot draw coloured emoji, and a last resort has only a box for each letter.
        if font.scalable and not any(word in font.family_name.lower() for word in ("color", "resort")):
            yield font


@cache
def _families_for(letters: frozenset[str]) -> list[str]:
    families = []
    for font in _installed():
        if found := {letter for letter in letters if _has(font, letter)}:
            font_manager.fontManager.addfont(str(font.fname))
            families.append(font.family_name)
            letters -= found
        if not letters:
            break
    return families


def cover(figure: Figure) -> None:
    """Let the figure's texts fall back on fonts that have their letters, if any are installed."""
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    usual = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    letters = {letter for text in texts for letter in text.get_text() if letter.isprintable()}
    if lacking := frozenset(letter for letter in letters if not _has(usual, letter)):
        for text in texts:
            text.set_fontfamily([*text.get_fontfamily(), *_families_for(lacking)])


def falls_back(figure: Figure) -> bool:
    return any(len(text.get_fontfamily()) > 1 for text in figure.findobj(Text))
