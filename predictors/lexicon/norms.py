"""The share of raters who knew each word, from Brysbaert, Warriner and Kuperman's ratings."""

import re
import unicodedata
from pathlib import Path

from predictors.errors import InputError
from predictors.tables import Row, read_columns, tables_in

WHERE_TO_GET = (
    "Download the concreteness ratings of Brysbaert, Warriner and Kuperman (2014), the supplement "
    "of https://doi.org/10.3758/s13428-013-0403-5, and give their folder as --norms DIR."
)
_SHARE = re.compile(r"([0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?)\s*(%?)")


def read_known_shares(place: Path) -> dict[str, float]:
    """By lower-case word. `place` is the table, or a folder in which it has any name."""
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
