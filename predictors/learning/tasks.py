"""A task with several kinds of model, each of which is trained, saved and loaded alike."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from predictors.errors import InputError
from predictors.learning import folders
from predictors.learning.settings import make_settings
from predictors.lexicon.word_features import FEATURES_VERSION

SHIPPED = ("default", "light")


class Writable(Protocol):
    def write(self, folder: Path) -> None:
        """Add its weights to a folder, as files with no subfolder."""


Model = TypeVar("Model", bound=Writable)


class Kind(NamedTuple):
    """`train` takes examples, an instance of `settings` and a progress callback."""

    settings: type
    train: Callable[..., Any]
    read: Callable[[Path], Any]


@dataclass(frozen=True)
class Task(Generic[Model]):
    """`shipped` has the folders of `default`, and of `light`, which needs no torch."""

    name: str
    kinds: Mapping[str, Kind]
    shipped: Mapping[str, Path]

    def settings(self, kind: str, changes: Mapping[str, Any]) -> Any:
        if kind not in self.kinds:
            kinds = ", ".join(self.kinds)
            raise InputError(f"There is no {self.name} model called {kind!r}. Name one of {kinds}.")
        return make_settings(self.kinds[kind].settings, changes)

    def save(self, kind: str, model: Model, folder: Path, about: Mapping[str, Any]) -> None:
        fields = {"kind": kind, "features_version": FEATURES_VERSION, **about}
        folders.write_folder(folder, fields, model.write, self.name)

    def folder(self, name_or_folder: str | Path) -> Path:
        """A Path is always a folder."""
        folder = Path(name_or_folder)
        if isinstance(name_or_folder, str):
            folder = self.shipped.get(name_or_folder, folder)
        if not folder.is_dir():
            raise InputError(
                f"There is no model at {folder}. Name `default`, `light`, or a folder that "
                f"`python -m predictors fit {self.name}` wrote."
            )
        return folder

    def manifest(self, name_or_folder: str | Path) -> dict[str, Any]:
        return folders.read_folder(self.folder(name_or_folder), self.name)

    def load(self, name_or_folder: str | Path) -> Model:
        folder, manifest = self.folder(name_or_folder), self.manifest(name_or_folder)
        kind = self.kinds.get(str(manifest.get("kind")))
        if kind is None or manifest.get("features_version") != FEATURES_VERSION:
            raise InputError(f"{folder} comes from another release. Fit the model again.")
        try:
            model: Model = kind.read(folder)
        except InputError:
            raise
        except (FileNotFoundError, KeyError, RuntimeError, TypeError, ValueError) as error:
            raise InputError(f"{folder} is corrupt ({error!r}). {folders.RESTORE}") from error
        return model
