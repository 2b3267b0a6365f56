"""Markdown in which other people's text stays text."""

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
    """Only a web address becomes a link."""
    if not url.lower().startswith(("http://", "https://")):
        return plain(url)
    return "<" + quote(url, safe="%/:?#@!$&'()*+,;=") + ">"


def table(header: Sequence[str], rows: Iterable[Sequence[str | int]]) -> str:
    """Cells are Markdown already."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(value: str | int) -> str:
    return value if isinstance(value, str) else f"{value:,}"
