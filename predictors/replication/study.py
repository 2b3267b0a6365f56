"""What the replications of the shorter papers share: configs, kept results and the report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from predictors.corpora.places import in_or_beside
from predictors.errors import InputError
from predictors.evaluation import workspace
from predictors.evaluation.toml_tables import located, read_toml
from predictors.learning.progress import Progress
from predictors.learning.settings import make_settings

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
        """A step's result as JSON, computed unless an earlier run had the same inputs."""
        path = self.out / "work" / f"{workspace.fingerprint(inputs)}.json"
        if "result" not in (found := workspace.read_json(path)):
            found = {"result": compute()}
            workspace.write_json(path, found, indent=None)
        return found["result"]


def read_systems(tables: Mapping[str, Any], kinds: Mapping[str, type]) -> dict[str, System]:
    """Each table has a `kind`, and any of that kind's settings."""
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
