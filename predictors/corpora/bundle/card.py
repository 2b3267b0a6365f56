"""A bundle's data card, with the DLU paper's tables 1, 2 and 9 to 12, and its figure 1 as SVG.

All that the card is told about the data is plain text, never Markdown. The figure holds no text
that users wrote.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from predictors.corpora.bundle.tally import LEVEL_FIELDS, SPLITS, UNKNOWN, Profile, Tally, by_field
from predictors.corpora.dlu import CEFR_LEVELS
from predictors.corpora.layouts.bundles import CHECKSUMS
from predictors.markdown import link, plain, table

CARD = "README.md"
FIGURE = "figure-1.svg"
_FRONT_MATTER = """\
---
pretty_name: Dictionary look-ups from ReadAssist
language:
- en
task_categories:
- token-classification
configs:
- config_name: default
  data_files:
{files}---"""
_INTRODUCTION = """\
# Dictionary look-ups from ReadAssist

The words that learners of English looked up while they read, labelled as in the Dictionary
Look-Up (DLU) task. A row is one reading of one document by one learner.

Documents go to train, dev and test, about 80/10/10, by a hash of their id. A document keeps its
split in every bundle from the same site, except that a copy of an earlier document's text goes
where that went. A learner can be in several splits.

| file | holds |
| --- | --- |
| `SPLIT.jsonl` | one reading a line, with every field |
| `SPLIT.parquet` | the same rows |
| `SPLIT.txt` | the same rows as a Text line and a Labels line, without learners or highlights |

```python
datasets.load_dataset("path/to/this/folder")
pandas.read_parquet("train.parquet")
```"""
_EMPTY = "**The {split} split is empty.** `datasets` leaves it out, as it cannot load empty splits."
_DIFFERENCES = """\
## The data in figures

The tables and the figure are numbered as in the DLU paper, and differ from its own in these ways.

- The paper's levels come from graded essays. There are no essays here: one level is self-reported,
  and the other is the site's rough estimate of vocabulary. Both are given, and neither is the
  paper's measure. The estimate can draw on the learner's look-ups, so a fall in look-ups with the
  estimated level is no evidence that the estimate is right.
- Readings and documents are the paper's total and unique documents. A click is a token labelled 1,
  so a look-up of several words can count several times. Content tokens are those labelled 0 or 1.
- A learner's level and language can change. Table 9 and figure 1 use those at each reading; the
  other tables use those at the learner's last reading in this bundle.
- Learners may have seen words highlighted, which draws clicks. See `highlighted` and `withheld`.
- The tokens and tags come from the analyser named above; the paper's come from RASP."""
LEVELS = (*CEFR_LEVELS, UNKNOWN)
# The paper states no rule, but the rarest language in its table 12 has five learners.
LEAST_SPEAKERS = 5
_Counts = Callable[[str], Counter[Profile]]
TITLE = "Share of content tokens that were looked up, by CEFR level"
_WIDTH, _HEIGHT = 740, 340
_MARGIN, _BASE, _TALLEST, _BAR, _GROUP = 20, 300, 200, 42, 100
_COLOURS = ("#1f5a96", "#e39a2d")


@dataclass(frozen=True)
class Credit:
    title: str
    source: str
    url: str
    licence: str
    published: date | None


@dataclass(frozen=True)
class About:
    """`filters` has pairs of a name and a value. `articles` is by `doc_id`.

    `articles` is read after the last record, and only for documents that the records have.
    """

    filters: Sequence[tuple[str, str]]
    articles: Mapping[str, Credit]
    notes: Sequence[str] = ()


_NO_CREDIT = Credit("", "", "", "", None)


def card(
    tally: Tally, about: About, fields: Mapping[str, str], checksums: Mapping[str, str]
) -> str:
    filled = [split for split in SPLITS if tally.parts[split].readings]
    files = "".join(f"  - split: {split}\n    path: {split}.parquet\n" for split in filled)
    filters = [(plain(name), plain(value)) for name, value in about.filters]
    analysers = [(plain(name), count) for name, count in sorted(tally.analysers.items())]
    blocks = [
        _FRONT_MATTER.format(files=files),
        _INTRODUCTION,
        *(_EMPTY.format(split=split) for split in SPLITS if split not in filled),
        "## Filters",
        table(["filter", "value"], filters) if filters else "None.",
        *(["## Notes", *map(plain, about.notes)] if about.notes else []),
        "## Analyser",
        table(["version", "readings"], analysers),
        _DIFFERENCES,
        *tables(tally),
        *_figure(tally),
        "## Fields",
        "Positions count tokens from 0, and an end is the position after the last token.",
        table(["field", "holds"], [(f"`{name}`", meaning) for name, meaning in fields.items()]),
        *_credits(tally, about),
        "## Checksums",
        f"`sha256sum -c {CHECKSUMS}` checks these files and this card.",
        table(["file", "SHA-256"], sorted(checksums.items())),
    ]
    return "\n\n".join(blocks) + "\n"


def _figure(tally: Tally) -> list[str]:
    rows = [
        [source, *map(percent, lookup_shares(tally, name))] for name, source in LEVEL_FIELDS.items()
    ]
    return [
        "### Figure 1: look-ups by level",
        f"![{TITLE}]({FIGURE})",
        table(["level", *LEVELS], rows),
    ]


def _credits(tally: Tally, about: About) -> list[str]:
    documents = sorted(tally.parts["all"].documents)
    credits = {doc_id: about.articles.get(doc_id, _NO_CREDIT) for doc_id in documents}
    blocks = ["## Licences and credits", "Each text stays under its own licence."]
    if unlicensed := [doc_id for doc_id, credit in credits.items() if not plain(credit.licence)]:
        blocks.append(
            f"**No licence is stated for {len(unlicensed):,} of the {len(documents):,} documents.**"
            f" Ask their owners before you pass them on: {', '.join(map(plain, unlicensed))}."
        )
    rows = [
        [
            plain(doc_id),
            ", ".join(split for split in SPLITS if doc_id in tally.parts[split].documents),
            plain(credit.title),
            plain(credit.source),
            f"{credit.published:%Y-%m-%d}" if credit.published else "",
            plain(credit.licence) or "**not stated**",
            link(credit.url),
        ]
        for doc_id, credit in credits.items()
    ]
    header = ["document", "split", "title", "source", "published", "licence", "address"]
    return [*blocks, table(header, rows)]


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


def lookup_shares(tally: Tally, name: str) -> list[float | None]:
    """Return the share of words looked up at each of LEVELS, or None where none was read."""
    whole = tally.parts["all"]
    clicks, tokens = by_field(whole.clicks, name), by_field(whole.content_tokens, name)
    return [clicks[level] / tokens[level] if tokens[level] else None for level in LEVELS]


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def figure(tally: Tally) -> str:
    series = {source: lookup_shares(tally, name) for name, source in LEVEL_FIELDS.items()}
    highest = max(share or 0 for shares in series.values() for share in shares) or 1
    middles = [_MARGIN + _GROUP * (index + 0.5) for index in range(len(LEVELS))]
    shapes = [
        _box(0, 0, _WIDTH, _HEIGHT, "#fff"),
        _text(_WIDTH / 2, 26, TITLE, size=16),
        *(_text(x, _BASE + 22, level) for x, level in zip(middles, LEVELS, strict=True)),
    ]
    for side, (source, shares) in enumerate(series.items()):
        key = _WIDTH / 2 - 130 + 140 * side
        shapes += [_box(key, 44, 12, 12, _COLOURS[side]), _text(key + 18, 55, source, "start")]
        for middle, level, share in zip(middles, LEVELS, shares, strict=True):
            left, height = middle + _BAR * (side - 1), _TALLEST * (share or 0) / highest
            top, name = _BASE - height, f"{level}, {source}: {percent(share)}"
            shapes.append(_box(left, top, _BAR, height, _COLOURS[side], name))
            shapes.append(_text(left + _BAR / 2, top - 6, percent(share), size=11))
    shapes.append(_box(_MARGIN, _BASE, _WIDTH - 2 * _MARGIN, 1, "#000"))
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" font-family="sans-serif">',
        f"<title>{TITLE}</title>",
        *shapes,
        "</svg>\n",
    ])  # fmt: skip


def _box(x: float, y: float, width: float, height: float, colour: str, name: str = "") -> str:
    place = f'x="{x:g}" y="{y:.1f}" width="{width:g}" height="{height:.1f}"'
    return f'<rect {place} fill="{colour}">{name and f"<title>{name}</title>"}</rect>'


def _text(x: float, y: float, words: str, anchor: str = "middle", size: int = 13) -> str:
    return f'<text x="{x:g}" y="{y:.1f}" text-anchor="{anchor}" font-size="{size}">{words}</text>'
