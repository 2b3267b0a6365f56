"""Published ratings of words, for replications. Their licences are non-commercial."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from predictors.arrays import Floats
from predictors.errors import InputError
from predictors.tables import Row, number_in, read_columns, tables_in

WHERE_TO_GET = (
    "Download the concreteness ratings of Brysbaert, Warriner and Kuperman (2014), the supplement "
    "of https://doi.org/10.3758/s13428-013-0403-5, and give their folder as --norms DIR."
)
_SHARE = re.compile(r"([0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?)\s*(%?)")
COLUMNS = {
    "MRC": ("FAM", "CONC", "IMAG", "AOA", "MEANC", "MEANP"),
    "Brysbaert": ("Conc.M", "Percent_known", "SUBTLEX"),
    "Kuperman": ("Rating.Mean", "Dunno"),
}
_THOUSANDS = re.compile(r"\d{1,3}([,.\s]\d{3})+")
_UNRATED = {"", "na", "n/a", "#n/a", "nan", "-"}


def read_known_shares(place: Path) -> dict[str, float]:
    """Read the share who knew each lower-case word, from the table or a folder that has it."""
    if not place.exists():
        raise InputError(f"There is no folder {place}. {WHERE_TO_GET}")
    found, problems = {}, []
    for path in tables_in(place) if place.is_dir() else [place]:
        try:
            rows = read_columns(path, ["Word", "Percent_known"])
        except InputError as error:
            problems.append(str(error))
            continue
        if rows:
            found[path.name] = _shares(path, rows)
    if problems and not place.is_dir():
        raise InputError(problems[0])
    if not found:
        raise InputError(
            f"{place} has no table of words with the columns Word and Percent_known. "
            + " ".join([*problems[:3], WHERE_TO_GET])
        )
    first, *others = found.values()
    if any(other != first for other in others):
        raise InputError(
            f"{place} has tables of ratings that differ: {', '.join(found)}. "
            "Give one of these files as --norms."
        )
    return first


def _shares(path: Path, rows: list[Row]) -> dict[str, float]:
    shares: dict[str, float] = {}
    for number, cells in rows:
        word, known = (unicodedata.normalize("NFC", " ".join(cell.split())) for cell in cells)
        where = f"{path}, row {number}"
        share = _share(known)
        if not word or share is None:
            raise InputError(
                f"{where} needs a word and a Percent_known from 0 to 1, such as 0.96 or 96%, "
                f"but has {word[:40]!r} and {known[:40]!r}. Correct or remove the row."
            )
        if shares.setdefault(word.lower(), share) != share:
            raise InputError(f"{where} gives {word!r} a second, different rating. Keep one.")
    return shares


def _share(text: str) -> float | None:
    """Rounded as in the authors' text file, since a workbook may hold more digits."""
    if not (match := _SHARE.fullmatch(text)):
        return None
    share = float(match[1].replace(",", "."))
    # "0.96%" is a share with a stray sign, or else a word that the list would not hold.
    if match[2] and share <= 1:
        return None
    share /= 100 if match[2] else 1
    return round(share, 2) if share <= 1 else None


class Ratings(NamedTuple):
    columns: tuple[str, ...]
    words: Mapping[str, Floats]

    def of(self, *spellings: str) -> Floats:
        """Return the ratings of the first spelling that is listed. NaN stands for none."""
        found = (self.words[each] for each in map(str.lower, spellings) if each in self.words)
        return next(found, np.full(len(self.columns), np.nan))


def all_ratings(folder: Path | None) -> dict[str, Ratings]:
    """Read the ratings of each source that has a table in the folder, under any name."""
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
