"""A bundle's splits and their counts, which grow with learners and documents, not readings."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from predictors.corpora.dlu import IGNORED, Record
from predictors.files import fingerprint

SPLITS = ("train", "dev", "test")
UNKNOWN = "unk"
LEVEL_FIELDS = {"cefr_estimated": "estimated", "cefr_self": "self-reported"}


def split_of(doc_id: str) -> str:
    """Choose a document's split by its id alone, so that it stays as the data grows."""
    tenth = int.from_bytes(hashlib.sha256(doc_id.encode()).digest()[:8]) % 10
    return {8: "dev", 9: "test"}.get(tenth, "train")


class Splitter:
    """Gives each reading its document's split. A copy of an earlier text goes where that went."""

    def __init__(self) -> None:
        self._of_text: dict[str, str] = {}
        self._of_document: dict[str, str] = {}

    def place(self, doc_id: str, tokens: Sequence[str]) -> str:
        text = fingerprint(tokens)
        split = self._of_text.setdefault(text, self._of_document.get(doc_id) or split_of(doc_id))
        self._of_document.setdefault(doc_id, split)
        return split


class Profile(NamedTuple):
    """What a reading says about its learner."""

    l1: str | None
    cefr_estimated: str
    cefr_self: str


@dataclass
class Part:
    """One split, or all of them."""

    documents: Counter[str] = field(default_factory=Counter)
    learners: Counter[str] = field(default_factory=Counter)
    clicks: Counter[Profile] = field(default_factory=Counter)
    content_tokens: Counter[Profile] = field(default_factory=Counter)

    @property
    def readings(self) -> int:
        return self.documents.total()


class Tally:
    def __init__(self) -> None:
        self.parts = {name: Part() for name in ("all", *SPLITS)}
        self.analysers: Counter[str] = Counter()
        self._latest: dict[str, tuple[int, Profile]] = {}

    def add(self, record: Record, split: str) -> None:
        profile = Profile(record.l1, record.cefr_estimated or UNKNOWN, record.cefr_self or UNKNOWN)
        clicks = record.labels.count(1)
        content_tokens = len(record.labels) - record.labels.count(IGNORED)
        for part in (self.parts["all"], self.parts[split]):
            part.documents[record.doc_id] += 1
            part.learners[record.user_id] += 1
            part.clicks[profile] += clicks
            part.content_tokens[profile] += content_tokens
        self.analysers[record.extra["analyser"]] += 1
        latest = self._latest.get(record.user_id)
        if latest is None or record.order > latest[0]:
            self._latest[record.user_id] = record.order, profile

    def learners(self, part: str) -> Counter[Profile]:
        """Count learners by their profile at their last reading in the bundle."""
        return Counter(self._latest[user_id][1] for user_id in self.parts[part].learners)

    def readings(self, part: str) -> Counter[Profile]:
        """Count readings by the same profiles as `learners`."""
        counts: Counter[Profile] = Counter()
        for user_id, readings in self.parts[part].learners.items():
            counts[self._latest[user_id][1]] += readings
        return counts


def by_field(counts: Counter[Profile], name: str) -> Counter[str | None]:
    totals: Counter[str | None] = Counter()
    for profile, count in counts.items():
        totals[getattr(profile, name)] += count
    return totals
