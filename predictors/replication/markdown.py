"""Markdown in which names from a config stay text."""

import re
from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    cells = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    sides = ["<" if at < text_columns else ">" for at in range(len(widths))]
    rule = ["-" * (w - 1) + ("-" if s == "<" else ":") for s, w in zip(sides, widths, strict=True)]
    return "\n".join(
        "| " + " | ".join(f"{c:{s}{w}}" for c, s, w in zip(row, sides, widths, strict=True)) + " |"
        for row in (cells[0], rule, *cells[1:])
    )


def plain(text: str) -> str:
    """On one line, with nothing in it that Markdown would take for a link, a tag or a cell."""
    return re.sub(r"([\\`*\[\]<>|&~$]|\b_|_\b)", r"\\\1", " ".join(text.split()))
