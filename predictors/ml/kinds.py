"""Kinds of model, and the tasks they serve. Every kind is trained, saved and loaded alike."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from predictors.errors import InputError
from predictors.lexicon.word_features import FEATURES_VERSION
from predictors.ml import folders
from predictors.ml.settings import NoSettings, make_settings
from predictors.ml.training import Progress

# The names of most tasks' shipped models. `light` needs no torch.
SHIPPED = ("default", "light")


class Options(NamedTuple):
    """`settings` is an instance of the kind's class. `checkpoints` is a folder to resume from."""

    settings: Any
    progress: Progress
    encoder: str | None = None
    norms: Path | None = None
    init_from: Path | None = None
    checkpoints: Path | None = None


class Writable(Protocol):
    def write(self, folder: Path) -> None:
        """Add its weights to a folder, as files with no subfolder."""


Model = TypeVar("Model")


class Kind(NamedTuple):
    """One way to train a model, and to read it back from its folder.

    `prepare` fetches what training needs, so that it fails before the long work starts, and returns
    the function that trains. `inputs` names those of encoder, norms and init_from that it takes.
    A look-up kind that is not `personal` is trained as in the DLU paper: on every labelled token,
    with no personal step.
    """

    prepare: Callable[[Options], Callable[..., Any]]
    read: Callable[[Path], Any]
    personal: bool = True
    settings: type = NoSettings
    inputs: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: type, train: Callable[..., Any], read: Callable[[Path], Any]) -> "Kind":
        """Make a kind with nothing to fetch, from a `train(examples, settings, progress)`."""

        def prepare(options: Options) -> Callable[..., Any]:
            return lambda examples: train(examples, options.settings, options.progress)

        return cls(prepare, read, settings=settings)

    def train(self, examples: object, settings: object, progress: Progress) -> Any:
        """Train a kind that needs only examples. Look-up kinds go through `train_model`."""
        return self.prepare(Options(settings, progress))(examples)


@dataclass(frozen=True)
class Task(Generic[Model]):
    """The kinds of model that answer one question, and the `shipped` folders by their names."""

    name: str
    kinds: Mapping[str, Kind]
    shipped: Mapping[str, Path]

    def settings(self, kind: str, changes: Mapping[str, Any]) -> Any:
        if kind not in self.kinds:
            kinds = ", ".join(self.kinds)
            raise InputError(f"There is no {self.name} model called {kind!r}. Name one of {kinds}.")
        return make_settings(self.kinds[kind].settings, changes)

    def save(self, kind: str, model: Writable, folder: Path, about: Mapping[str, Any]) -> None:
        fields = {"kind": kind, "features_version": FEATURES_VERSION, **about}
        folders.write_folder(folder, fields, model.write, self.name)

    def folder(self, name_or_folder: str | Path) -> Path:
        """Find a shipped model by name, or else a folder. A Path is always a folder."""
        folder = Path(name_or_folder)
        if isinstance(name_or_folder, str):
            folder = self.shipped.get(name_or_folder, folder)
        if not folder.is_dir():
            names = ", ".join(f"`{name}`" for name in self.shipped)
            raise InputError(
                f"There is no model at {folder}. Name {names}, or a folder that "
                f"{folders.command_for(self.name)} wrote."
            )
        return folder

    def manifest(self, name_or_folder: str | Path) -> dict[str, Any]:
        return folders.read_folder(self.folder(name_or_folder), self.name)

    def load(self, name_or_folder: str | Path) -> Model:
        """Load a model that `save` wrote."""
        with self.opened(name_or_folder) as (folder, manifest, kind):
            if manifest.get("features_version") != FEATURES_VERSION:
                raise InputError(f"{folder} comes from another release. Fit the model again.")
            model: Model = kind.read(folder)
        return model

    @contextmanager
    def opened(self, name_or_folder: str | Path) -> Iterator[tuple[Path, dict[str, Any], Kind]]:
        """Check a folder, and report a failure to read it within the block as corruption."""
        folder, manifest = self.folder(name_or_folder), self.manifest(name_or_folder)
        try:
            if (kind := manifest["kind"]) not in self.kinds:
                raise InputError(
                    f"{folder} holds a model of kind {kind!r}, and this release knows "
                    f"{', '.join(self.kinds)}. Use the release that wrote it."
                )
            yield folder, manifest, self.kinds[kind]
        except InputError:
            raise
        except (FileNotFoundError, KeyError, RecursionError, TypeError, ValueError) as error:
            raise InputError(f"{folder} is corrupt ({error!r}). {folders.RESTORE}") from error
