"""The files of SemEval-2016 task 11 (Paetzold and Specia): one word of a sentence a row."""

from pathlib import Path
from typing import NamedTuple

from predictors.corpora.tabs import find, tab_rows, unquoted
from predictors.errors import InputError

TRAIN, TEST = "cwi_training.txt", "cwi_testing_annotated.txt"
ALL_MARKS = "cwi_training_allannotations.txt"

_REMEDY = "Use the shared task's files as they were published."


class Judged(NamedTuple):
    """`marks` has a 1 for each person who found `words[place]` complex, or the one label."""

    words: tuple[str, ...]
    place: int
    marks: tuple[int, ...]


def read_file(folder: Path, name: str) -> list[Judged]:
    if (path := find(folder, name)) is None:
        raise InputError(f"There is no {name} in {folder}. Name the folder of CWI 2016's files.")
    rows = []
    for number, cells in tab_rows(path):
        try:
            rows.append(_parse([cell for cell in map(str.strip, cells) if cell]))
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error} {_REMEDY}") from None
    if len({len(row.marks) for row in rows}) != 1:
        raise InputError(f"{path} is empty, or its rows differ in length. {_REMEDY}")
    return rows


def _parse(cells: list[str]) -> Judged:
    if len(cells) < 4:
        raise InputError("a row has a sentence, a word, its place and a label, with tabs between.")
    sentence, (word, place, *marks) = cells[0], map(unquoted, cells[1:])
    if not (place.isdecimal() and len(place) < 9 and set(marks) <= {"0", "1"}):
        raise InputError("the place must be a whole number and a label 0 or 1, with no header.")
    # A spreadsheet quotes cells, and so do speakers. The place tells which it was.
    for words in (sentence.split(), unquoted(sentence).split()):
        if [each.lower() for each in words[int(place) :][:1]] == [word.lower()]:
            return Judged(tuple(words), int(place), tuple(map(int, marks)))
    raise InputError(f"word {place} of the sentence is not {word[:40]!r}.")
