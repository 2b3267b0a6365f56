"""One reading a row."""

import json
from collections.abc import Iterator
from typing import IO

from predictors.corpora.layouts.rows import Row, problem

_BATCH = 64


def parquet_rows(file: IO[bytes], name: str) -> Iterator[Row]:
    # Here, since web processes import the DLU format and should not load pyarrow.
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(file).iter_batches(_BATCH, use_threads=False)
        rows = (fields for batch in batches for fields in batch.to_pylist())
        for number, fields in enumerate(rows, start=1):
            yield Row(f"{name}, row {number}", json.loads(json.dumps(fields, default=_as_text)))
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise problem(name, f"not a readable Parquet file ({error}). Copy it again.") from None


def _as_text(value: object) -> str:
    """Records are stored as JSON, which has no dates, decimals or bytes."""
    return value.decode() if isinstance(value, bytes) else str(value)
