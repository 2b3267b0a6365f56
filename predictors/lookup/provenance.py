"""Which readings a model was fitted on, so that it is never judged on them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from predictors.corpora import Record
from predictors.files import fingerprint
from predictors.ml import folders

FILE = "fitted_on.json"
# Two learners may give a text the same labels by chance, but seldom with this many look-ups,
_TELLING_LOOKUPS = 5
# and seldom in readings that hold this share of all the look-ups.
_TELLING_SHARE = 0.1


@dataclass(frozen=True)
class Provenance:
    """Digests of the readings that a model was fitted on.

    It is not complete if some of the weights come from a folder that kept no such record.
    """

    digests: frozenset[str] = frozenset()
    is_complete: bool = False

    @classmethod
    def of(cls, records: Iterable[Record]) -> "Provenance":
        found = (digest for each in records for digest in (_identity(each), *_contents(each)))
        return cls(frozenset(found), is_complete=True)

    @classmethod
    def read(cls, folder: Path) -> "Provenance":
        if not (folder / FILE).exists():
            return cls()
        fields = json.loads((folder / FILE).read_bytes())
        return cls(frozenset(fields["digests"]), fields["is_complete"])

    def write(self, folder: Path) -> None:
        fields = {"is_complete": self.is_complete, "digests": sorted(self.digests)}
        (folder / FILE).write_bytes(json.dumps(fields).encode())

    def __or__(self, other: "Provenance") -> "Provenance":
        return Provenance(self.digests | other.digests, self.is_complete and other.is_complete)

    def includes(self, records: Sequence[Record]) -> list[bool]:
        """Tell whether each record was fitted on, under its own learner's id or another."""
        same = [_identity(each) in self.digests for each in records]
        twins = [
            not is_same and not self.digests.isdisjoint(_contents(each))
            for each, is_same in zip(records, same, strict=True)
        ]
        lookups = [each.labels.count(1) for each in records]
        in_twins = sum(count for count, is_twin in zip(lookups, twins, strict=True) if is_twin)
        are_copies = in_twins > _TELLING_SHARE * sum(lookups)

        def is_copy(record: Record) -> bool:
            has_no_id = not record.names_learner or _unidentified(record) in self.digests
            return are_copies or has_no_id or record.labels.count(1) >= _TELLING_LOOKUPS

        return [
            is_same or (is_twin and is_copy(each))
            for each, is_same, is_twin in zip(records, same, twins, strict=True)
        ]


class Partition(NamedTuple):
    unseen: list[Record]
    fitted: list[Record]


def partition(records: Sequence[Record], *models: Provenance) -> Partition:
    """Separate the readings that none of the models was fitted on from the rest."""
    digests = frozenset[str]().union(*(each.digests for each in models))
    parts = Partition([], [])
    for record, is_fitted in zip(records, Provenance(digests).includes(records), strict=True):
        (parts.fitted if is_fitted else parts.unseen).append(record)
    return parts


def parent_folder(init_from: str | Path | None, encoder: str | None) -> Path | None:
    """Return the trained model, if any, whose weights a training starts from."""
    start = init_from or encoder
    return Path(start) if start and Path(start, folders.MANIFEST).is_file() else None


def _identity(record: Record) -> str:
    if not record.names_learner:
        return _unidentified(record)
    # The site writes an imported learner's id as SET/ID.
    return fingerprint([record.user_id.rpartition("/")[2], record.tokens])


def _unidentified(record: Record) -> str:
    return fingerprint([None, record.tokens, record.labels])


def _contents(record: Record) -> set[str]:
    return {fingerprint([record.tokens, labels]) for labels in {record.labels, record.needs}}
