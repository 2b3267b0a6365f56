"""A bundle's data card."""

from collections.abc import Mapping

from predictors.corpora.bundle.about import About, Credit
from predictors.corpora.bundle.figure import TITLE, lookup_shares, percent
from predictors.corpora.bundle.markdown import link, plain, table
from predictors.corpora.bundle.splits import SPLITS
from predictors.corpora.bundle.tables import LEVELS, tables
from predictors.corpora.bundle.tally import LEVEL_FIELDS, Tally
from predictors.corpora.layouts.checksums import CHECKSUMS

CARD = "README.md"
FIGURE = "figure-1.svg"

_NO_CREDIT = Credit("", "", "", "", None)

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
