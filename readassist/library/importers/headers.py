"""Where the header of a CSV file may be, since a title can come first and separators vary."""

import csv
from collections.abc import Iterable, Iterator
from itertools import islice

SEPARATORS = ",;\t|"
LINES_BEFORE_HEADER = 20


def possible_headers(lines: Iterable[str]) -> Iterator[tuple[int, str, list[str]]]:
    """Each of the first lines under each separator: its index, the separator and the cells."""
    for index, line in enumerate(islice(lines, LINES_BEFORE_HEADER)):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            yield index, separator, cells
