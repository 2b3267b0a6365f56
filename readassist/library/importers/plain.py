"""Text files: one article each, perhaps under a title and a date. The samples are such files."""

from collections.abc import Callable
from dataclasses import replace
from itertools import dropwhile, pairwise
from pathlib import Path

from predictors.text import normalise, read_text
from predictors.text.dialogue import is_dialogue, opens_with_turn, with_turns_apart
from readassist.library.adding import Draft, add_article
from readassist.library.importers.drafts import looks_like_title, possible_dates, split_date_line
from readassist.library.models import Article

_LINES_EXAMINED = 40
_WRAP_WIDTHS = range(30, 161)
FOLDER = Path(__file__).parent.parent / "samples"


def read_plain(text: str, fallback_title: str) -> Draft:
    """Read a text as one article, with the title and date that stand above it."""
    if is_dialogue(text):
        text = with_turns_apart(text)
    raw = text.lstrip().splitlines(keepends=True)
    opening = [normalise(line) for line in raw[:_LINES_EXAMINED]]
    date_line, lines = _take_date(opening)
    title, lines = ("", lines) if opens_with_turn(text) else _take_title(lines)
    if not date_line:
        date_line, lines = _take_date(lines)
    story = "".join(raw[len(opening) - len(lines) :])
    if (title or date_line) and "" in opening[:-1]:
        # A blank line under the heading shows that single line breaks end no paragraph.
        story = normalise(f"{title or date_line}\n\n{story}").partition("\n\n")[2]
    else:
        story = normalise(story)
    published, body = split_date_line(f"{date_line}\n\n{story}") if date_line else (None, story)
    return Draft(
        title or fallback_title, body.strip(), title_in_text=bool(title), published=published
    )


def _take_date(lines: list[str]) -> tuple[str, list[str]]:
    lines = _from_first_words(lines)
    if lines and possible_dates(lines[0]):
        return lines[0], _from_first_words(lines[1:])
    return "", lines


def _from_first_words(lines: list[str]) -> list[str]:
    return list(dropwhile(lambda line: not line, lines))


def _take_title(lines: list[str]) -> tuple[str, list[str]]:
    """The first line or, where that runs on, the first paragraph, if it looks like a title."""
    end = 1
    if _first_line_runs_on(lines):
        breaks = (n for n, line in enumerate(lines) if not line or possible_dates(line))
        end = next(breaks, len(lines))
    title, rest = " ".join(lines[:end]), lines[end:]
    return (title, rest) if any(rest) and looks_like_title(title) else ("", lines)


def _first_line_runs_on(lines: list[str]) -> bool:
    if len(lines) < 2 or not lines[1]:
        return False
    first, *rest = lines
    next_word = rest[0].split()[0]
    if next_word[0].islower() and next_word.islower():
        return True
    # A capital may be a name's. In wrapped text, a line runs on if that word did not fit on it.
    width = max(map(len, rest))
    is_wrapped = width in _WRAP_WIDTHS and any(
        len(line) in _WRAP_WIDTHS and following[:1].islower() for line, following in pairwise(rest)
    )
    return is_wrapped and len(first) + len(next_word) >= width


def add_samples(say: Callable[[str], None], **_: object) -> None:
    """Add the samples that the site has never had. A file's name starts with its level."""
    known = set(Article.objects.samples().values_list("title", flat=True))
    added = 0
    for path in sorted(FOLDER.glob("*.txt")):
        draft = replace(
            read_plain(read_text(path), fallback_title=path.stem),
            source="Model-written sample",
            level=path.stem[:2].upper(),
            is_sample=True,
        )
        if draft.title not in known and add_article(draft):
            added += 1
    if added:
        say(f"Added {added} sample articles.")
