"""What a card says that the records cannot. All of it is plain text, never Markdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Credit:
    title: str
    source: str
    url: str
    licence: str
    published: date | None


@dataclass(frozen=True)
class About:
    """`filters` has pairs of a name and a value. `articles` is by `doc_id`.

    `articles` is read after the last record, and only for documents that the records have.
    """

    filters: Sequence[tuple[str, str]]
    articles: Mapping[str, Credit]
    notes: Sequence[str] = ()
