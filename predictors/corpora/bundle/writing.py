import json
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

from predictors.corpora.bundle.card import CARD, FIGURE, About, card, figure
from predictors.corpora.bundle.tally import SPLITS, Splitter, Tally
from predictors.corpora.dlu import Record
from predictors.corpora.layouts.bundles import CHECKSUMS, format_checksums
from predictors.corpora.layouts.files import format_reading
from predictors.files import checksum


def write_bundle(records: Iterable[Record], folder: Path, about: About) -> int:
    """Fill an empty folder in one pass, and return the number of readings."""
    # Here, since web processes import this package and should not load pyarrow.
    from predictors.corpora.bundle.columns import COLUMNS, ParquetFile

    tally, splitter = Tally(), Splitter()
    with ExitStack() as stack:
        files = {
            split: (
                stack.enter_context((folder / f"{split}.jsonl").open("wb")),
                stack.enter_context(closing(ParquetFile(folder / f"{split}.parquet"))),
                stack.enter_context((folder / f"{split}.txt").open("wb")),
            )
            for split in SPLITS
        }
        for record in records:
            split = splitter.place(record.doc_id, record.tokens)
            json_lines, parquet, two_line = files[split]
            line = _json_line(record, COLUMNS)
            json_lines.write(line)
            parquet.add(line)
            two_line.write(format_reading(record.tokens, record.labels).encode())
            tally.add(record, split)
        for _, parquet, _ in files.values():
            parquet.flush()

    (folder / FIGURE).write_bytes(figure(tally).encode())
    checksums = {path.name: checksum(path) for path in folder.iterdir()}
    meanings = {name: meaning for name, (_, meaning) in COLUMNS.items()}
    (folder / CARD).write_bytes(card(tally, about, meanings, checksums).encode())
    checksums[CARD] = checksum(folder / CARD)
    (folder / CHECKSUMS).write_bytes(format_checksums(checksums).encode())
    return tally.parts["all"].readings


def _json_line(record: Record, columns: Iterable[str]) -> bytes:
    fields = record.to_json()
    if odd := fields.keys() ^ set(columns):  # the card describes every field that is handed out
        raise ValueError(f"A bundle's fields are fixed, but a record differs in {sorted(odd)}.")
    ordered = {name: fields[name] for name in columns}
    text = json.dumps(ordered, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return f"{text}\n".encode()
