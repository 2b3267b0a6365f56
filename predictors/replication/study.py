"""What the replications share: configs, results kept between runs, the report and its charts."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from predictors.corpora.tabs import in_or_beside
from predictors.errors import InputError, located
from predictors.evaluation import workspace
from predictors.files import fingerprint, write_json
from predictors.ml import Progress
from predictors.ml.settings import make_settings, read_toml

Config = TypeVar("Config")


class Report(NamedTuple):
    """`results` goes into results.json, and `page` into results.md."""

    results: dict[str, Any]
    page: str


class System(NamedTuple):
    kind: str
    settings: Any


@dataclass(frozen=True)
class Study:
    """`config` is the name of one that is shipped, or a file."""

    paper: str
    config: str
    data: Path
    out: Path
    norms: Path | None
    progress: Progress

    def read_config(self, parse: Callable[[dict[str, Any]], Config]) -> Config:
        folder = Path(__file__).with_name(self.paper) / "configs"
        shipped = {path.stem: path for path in sorted(folder.glob("*.toml"))}
        path = shipped.get(self.config, Path(self.config))
        if not path.is_file():
            raise InputError(
                f"There is no config {path}. Name {', '.join(shipped)} or a TOML file."
            )
        table = read_toml(path)
        with located(path):
            return parse(table)

    def norms_for(self, folder: Path) -> Path | None:
        return self.norms or in_or_beside(folder, "norms")

    def kept(self, inputs: object, compute: Callable[[], Any]) -> Any:
        """Compute a step's result as JSON, unless an earlier run had the same inputs."""
        path = self.out / "work" / f"{fingerprint(inputs)}.json"
        if "result" not in (found := workspace.read_json(path)):
            found = {"result": compute()}
            write_json(path, found, indent=None)
        return found["result"]


def read_systems(tables: Mapping[str, Any], kinds: Mapping[str, type]) -> dict[str, System]:
    """Read systems from tables, each with a `kind` and any of that kind's settings."""
    if not tables:
        raise InputError("There is no system. Add a table such as [systems.NAME].")
    systems = {}
    for name, table in tables.items():
        with located(f"[systems.{name}]"):
            changes = dict(table) if isinstance(table, dict) else {}
            if (kind := str(changes.pop("kind", ""))) not in kinds:
                raise InputError(f"kind must be one of {', '.join(kinds)}.")
            systems[name] = System(kind, make_settings(kinds[kind], changes))
    return systems


def figure(value: float | None, digits: int = 3) -> str:
    return "–" if value is None else f"{value:.{digits}f}"


@contextmanager
def chart(path: Path, size: tuple[float, float], dpi: int, panels: int = 1) -> Iterator[Any]:
    """Yield a matplotlib figure with a row of gridded axes, and then save it at `path`."""
    from matplotlib.figure import Figure

    picture = Figure(figsize=size)
    for axes in picture.subplots(1, panels, sharey=True, squeeze=False)[0]:
        axes.grid(color="0.92")
    yield picture
    picture.savefig(path, dpi=dpi, bbox_inches="tight")
