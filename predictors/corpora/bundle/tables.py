"""The DLU paper's tables 1, 2 and 9 to 12, for a bundle."""

from collections import Counter
from collections.abc import Callable, Mapping

from predictors.corpora.bundle.markdown import plain, table
from predictors.corpora.bundle.tally import LEVEL_FIELDS, UNKNOWN, Profile, Tally, by_field
from predictors.corpora.dlu import CEFR_LEVELS

LEVELS = (*CEFR_LEVELS, UNKNOWN)
# The paper states no rule, but the rarest language in its table 12 has five learners.
LEAST_SPEAKERS = 5

_Counts = Callable[[str], Counter[Profile]]


def tables(tally: Tally) -> list[str]:
    def clicks(part: str) -> Counter[Profile]:
        return tally.parts[part].clicks

    speakers = by_field(tally.learners("all"), "l1")
    codes = sorted(code for code in speakers if code and code != UNKNOWN)
    every: dict[str | None, str] = {code: plain(code) for code in codes}
    common = {code: name for code, name in every.items() if speakers[code] >= LEAST_SPEAKERS}
    merged = f"Languages with under {LEAST_SPEAKERS} learners, hidden or not given are unk."
    return [
        "### Table 1: size of the splits",
        _sizes(tally),
        *_by_level(tally, "2", "learners", tally.learners),
        *_by_level(tally, "9", "clicks", clicks),
        "### Table 10: learners by first language",
        "Rare languages are hidden, as unk in the files, so that they point to nobody.",
        _counts(tally, tally.learners, "l1", every | {UNKNOWN: "hidden"}, "not given"),
        "### Table 11: readings by first language, merged",
        merged,
        _counts(tally, tally.readings, "l1", common),
        "### Table 12: learners by first language, merged",
        merged,
        _counts(tally, tally.learners, "l1", common),
    ]


def _sizes(tally: Tally) -> str:
    rows: list[list[str | int]] = [
        [
            name,
            part.readings,
            len(part.documents),
            len(part.learners),
            part.clicks.total(),
            part.content_tokens.total(),
        ]
        for name, part in tally.parts.items()
    ]
    return table(["split", "readings", "documents", "learners", "clicks", "content tokens"], rows)


def _by_level(tally: Tally, number: str, what: str, counts: _Counts) -> list[str]:
    levels: dict[str | None, str] = {level: level for level in CEFR_LEVELS}
    blocks = []
    for letter, (name, source) in zip("ab", LEVEL_FIELDS.items(), strict=True):
        blocks.append(f"### Table {number}{letter}: {what} by {source} level")
        blocks.append(_counts(tally, counts, name, levels))
    return blocks


def _counts(
    tally: Tally, counts: _Counts, name: str, columns: Mapping[str | None, str], rest: str = UNKNOWN
) -> str:
    """A row for each split. `columns` has headings by value, and other values go to `rest`."""
    rows: list[list[str | int]] = []
    for part in tally.parts:
        totals = by_field(counts(part), name)
        cells = [totals[value] for value in columns]
        rows.append([part, *cells, totals.total() - sum(cells), totals.total()])
    return table(["split", *columns.values(), rest, "sum"], rows)
