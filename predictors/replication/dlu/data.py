"""A data folder: train.jsonl, dev.jsonl, and any more files to evaluate on."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from predictors.corpora.dlu import Record, read_records
from predictors.errors import InputError
from predictors.evaluation.recipes import tagged
from predictors.evaluation.subsets import require_both_classes, require_unseen
from predictors.evaluation.workspace import fingerprint_records

# Where the main data may be, within the folder that the user names.
_PLACES = (".", "dlu", "learner-judgements")
# Learners recur across the splits. Any other set has its own people, whose ids may clash.
_HISTORY = {"dev": ("train",), "test": ("train", "dev")}


@dataclass
class Data:
    folder: Path
    files: dict[str, list[Record]]
    _tagged: dict[str, list[Record]] = field(default_factory=dict)

    @property
    def sets(self) -> list[str]:
        """Those to evaluate on. The first is the main one: test, or else dev."""
        others = sorted(self.files.keys() - {"train", "dev", "test"})
        return [*(name for name in ("test", "dev") if name in self.files), *others]

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        return {name: fingerprint_records(records) for name, records in self.files.items()}

    def tagged(self, name: str) -> list[Record]:
        if name not in self._tagged:
            self._tagged[name] = tagged(self.files[name])
        return self._tagged[name]


def earlier_files(name: str) -> tuple[str, ...]:
    """The files that supply more history for the learners of this one."""
    return _HISTORY.get(name, ())


def main_folder(root: Path) -> Path:
    return next((root / place for place in _PLACES if "train" in _paths(root / place)), root)


def read_data(folder: Path, *, self_reports: bool) -> Data:
    paths = _paths(folder)
    if missing := [name for name in ("train", "dev") if name not in paths]:
        raise InputError(
            f"There is no {folder / missing[0]}.jsonl. A data folder has train.jsonl and "
            "dev.jsonl in DLU format, and may have test.jsonl and more sets."
        )
    files = {name: list(read_records(path)) for name, path in paths.items()}
    for name, records in files.items():
        require_both_classes(records, paths[name])
        if name in ("dev", "test"):
            require_unseen(records, paths[name], files["train"])
        if not self_reports:
            files[name] = [replace(record, cefr_self=None) for record in records]
    return Data(folder, files)


def _paths(folder: Path) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*.[jJ][sS][oO][nN][lL]")):
        if (twin := paths.setdefault(path.stem.lower(), path)) != path:
            raise InputError(f"{twin} and {path} differ only in case. Rename or remove one.")
    return paths
