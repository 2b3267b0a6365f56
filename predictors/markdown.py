"""Write Markdown in which other people's text stays text."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

# Controls, and the marks that reverse the direction of what follows.
_UNSEEN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
_INLINE_MARKUP = r"[\\`*_\[\]<>&|~$@]|:(?=\S)|(?<=www)\."
_BLOCK_MARKUP = r"^[-+#=]|(?<=\d)[.)](?= |$)"
_MARKUP = re.compile(f"{_INLINE_MARKUP}|{_BLOCK_MARKUP}", re.IGNORECASE)


def plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _UNSEEN.sub(" ", text).strip())


def link(url: str) -> str:
    """Make a web address a link, and leave anything else as text."""
    if not url.lower().startswith(("http://", "https://")):
        return plain(url)
    return "<" + quote(url, safe="%/:?#@!$&'()*+,;=") + ">"


def table(header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> str:
    """Lay out cells that are Markdown already, so pass anyone's text through `plain` first."""
    return _rows([header, ["---"] * len(header), *rows])


def _cell(value: str | int) -> str:
    return value if isinstance(value, str) else f"{value:,}"


def aligned_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1
) -> str:
    """Lay out plain text as a table that reads in a terminal too, with figures to the right."""
    cells = [[_label(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    sides = ["<" if at < text_columns else ">" for at in range(len(widths))]
    rule = ["-" * (w - 1) + ("-" if s == "<" else ":") for s, w in zip(sides, widths, strict=True)]
    lines = (cells[0], rule, *cells[1:])
    return _rows(
        [f"{c:{s}{w}}" for c, s, w in zip(row, sides, widths, strict=True)] for row in lines
    )


def _rows(lines: Iterable[Sequence[str | int]]) -> str:
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _label(text: str) -> str:
    """Escape less than `plain` does, so that a signed figure or a config's name stays readable."""
    return re.sub(r"([\\`*\[\]<>|&~$]|\b_|_\b)", r"\\\1", " ".join(text.split()))
