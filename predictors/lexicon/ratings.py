"""Published ratings of words. Their licences are non-commercial, so only replications read them."""

import re
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from predictors.arrays import Floats
from predictors.errors import InputError
from predictors.tables import Row, number_in, read_columns, tables_in

COLUMNS = {
    "MRC": ("FAM", "CONC", "IMAG", "AOA", "MEANC", "MEANP"),
    "Brysbaert": ("Conc.M", "Percent_known", "SUBTLEX"),
    "Kuperman": ("Rating.Mean", "Dunno"),
}
_THOUSANDS = re.compile(r"\d{1,3}([,.\s]\d{3})+")
_UNRATED = {"", "na", "n/a", "#n/a", "nan", "-"}


class Ratings(NamedTuple):
    columns: tuple[str, ...]
    words: Mapping[str, Floats]

    def of(self, *spellings: str) -> Floats:
        """Of the first spelling that is listed. NaN stands for no rating."""
        found = (self.words[each] for each in map(str.lower, spellings) if each in self.words)
        return next(found, np.full(len(self.columns), np.nan))


def all_ratings(folder: Path | None) -> dict[str, Ratings]:
    """Of each source that has a table in the folder, under any name."""
    if folder is None:
        return {}
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}. Give --norms a folder of word ratings.")
    found: dict[str, Ratings] = {}
    for path, (source, columns) in product(tables_in(folder), COLUMNS.items()):
        if source not in found and (rows := read_columns(path, ["Word", *columns])):
            found[source] = Ratings(columns, _by_word(path, columns, rows))
    if not found:
        layouts = "; or ".join(", ".join(columns) for columns in COLUMNS.values())
        raise InputError(f"{folder} has no table with the column Word and the columns {layouts}.")
    return {source: found[source] for source in COLUMNS if source in found}


def _by_word(path: Path, columns: tuple[str, ...], rows: list[Row]) -> dict[str, Floats]:
    words: dict[str, Floats] = {}
    for number, (word, *cells) in rows:
        where = f"{path}, row {number}"
        values = np.array([_rating(*each, where) for each in zip(columns, cells, strict=True)])
        known = words.get(word.lower(), values)
        if np.nanmax([0, *np.abs(known - values)]):
            raise InputError(f"{where} gives {word[:40]!r} a second, different rating. Keep one.")
        words[word.lower()] = np.fmax(known, values)
    return words


def _rating(column: str, cell: str, where: str) -> float:
    if cell.lower() in _UNRATED:
        return np.nan
    if column == "SUBTLEX" and _THOUSANDS.fullmatch(cell):
        return float(re.sub(r"\D", "", cell))
    value = number_in(cell.removesuffix("%"))
    # "0.96%" may be a share with a stray sign.
    if value is None or (cell.endswith("%") and value <= 1):
        raise InputError(f"{where} has {cell[:40]!r} for a rating. Give a number or nothing.")
    if value == 0 and column in COLUMNS["MRC"]:  # Its way of saying that there is none.
        return np.nan
    return value / 100 if cell.endswith("%") else value
