"""Dates as people and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import date, datetime

from predictors.errors import InputError

_FORMATS = (
    "%Y %m %d",
    *(f"{day_and_month} {year}" for year in ("%Y", "%y") for day_and_month in
      ("%d %m", "%m %d", "%d %B", "%d %b", "%B %d", "%b %d")),
)  # fmt: skip
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b", re.IGNORECASE)
_TIME = re.compile(r"[T ]\d{1,2}:\d\d.*$")
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th)\b")
_LONGEST_DATE = 60


def possible_dates(text: str) -> set[date]:
    """Each date that the text could mean: two for 01/02/2024, none if it is no date."""
    text = text.strip()
    if len(text) > _LONGEST_DATE:
        return set()
    bare = _ORDINAL.sub("", _TIME.sub("", _WEEKDAY.sub("", text)))
    parts = " ".join(re.findall(r"[^\W_]+", bare))
    if re.fullmatch(r"\d{8}", parts):
        parts = f"{parts[:4]} {parts[4:6]} {parts[6:]}"
    dates = set()
    for pattern in _FORMATS:
        with suppress(ValueError):
            dates.add(datetime.strptime(parts, pattern).date())  # noqa: DTZ007
    return dates


def split_date_line(text: str) -> tuple[date | None, str]:
    """News often opens with its date, on a line of its own. That is no part of the story."""
    first_line, _, rest = text.strip().partition("\n")
    dates = possible_dates(first_line)
    return (dates.pop(), rest) if len(dates) == 1 else (None, text)


def parse_date(text: str, date_line: date | None) -> date | None:
    """The date in a cell. The article's own date line settles an empty or ambiguous one."""
    dates = possible_dates(text)
    if not text or date_line in dates:
        return date_line
    if len(dates) == 1:
        return dates.pop()
    problem = "could be day first or month first" if dates else "cannot be read"
    raise InputError(f"the date {text[:_LONGEST_DATE]!r} {problem}; write it as YYYY-MM-DD")
