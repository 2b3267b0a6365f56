"""All that decides what training gives, apart from the data."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from predictors.corpora.dlu import Record
from predictors.errors import InputError
from predictors.evaluation.workspace import fingerprint_place
from predictors.learning.progress import Progress
from predictors.lookup import LookupModel, train_model
from predictors.lookup.readings import distinct_texts
from predictors.lookup.training import check_options


@dataclass(frozen=True)
class Recipe:
    kind: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    encoder: str | None = None
    norms: Path | None = None
    init_from: Path | None = None

    def changed(self, settings: Mapping[str, Any]) -> "Recipe":
        return replace(self, settings={**self.settings, **settings})

    def all_settings(self) -> dict[str, Any]:
        """Checked, and with the defaults filled in."""
        return asdict(check_options(self.kind, self.settings, **self._inputs()))

    def identity(self) -> dict[str, Any]:
        """A folder counts by what it holds, so it may be moved but not changed."""
        inputs = {
            name: fingerprint_place(Path(value)) if Path(value).exists() else str(value)
            for name, value in self._inputs().items()
            if value
        }
        return {"kind": self.kind, "settings": self.all_settings(), **inputs}

    def train(
        self, records: Sequence[Record], checkpoints: Path, progress: Progress
    ) -> LookupModel:
        options: dict[str, Any] = {"settings": self.settings, **self._inputs()}
        return train_model(
            self.kind, records, checkpoints=checkpoints, progress=progress, **options
        )

    def _inputs(self) -> dict[str, Any]:
        return {"encoder": self.encoder, "norms": self.norms, "init_from": self.init_from}


def tagged(records: Sequence[Record]) -> list[Record]:
    """With their documents, so that many models can read them and none tags them again."""
    documents, texts = distinct_texts(records)
    return [replace(each, document=documents[at]) for each, at in zip(records, texts, strict=True)]


def require_research_extra(library: str) -> None:
    if find_spec(library) is None:
        raise InputError(
            f"This needs {library}. Install the research extra: pip install '.[research]'"
        )
