"""What a file may cost, and what is said when a library cannot read it."""

from collections.abc import Iterator
from contextlib import contextmanager

from predictors.errors import InputError

_MEGABYTE = 2**20
MAX_FILE_BYTES = 100 * _MEGABYTE
MAX_MARKUP_BYTES = 10 * _MEGABYTE
MAX_MARKDOWN_BYTES = _MEGABYTE
MAX_UNPACKED_BYTES = 200 * _MEGABYTE
MAX_DUMP_BYTES = 2000 * _MEGABYTE
MAX_PDF_PAGES = 200
MAX_FETCHED_BYTES = 25 * _MEGABYTE
# Learners' pages wait for the worker that fetches.
MAX_FETCH_SECONDS = 10
MAX_PATIENT_SECONDS = 60


def megabytes(size: int) -> str:
    return f"{size // _MEGABYTE:,} MB"


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    """Parsers of binary formats raise errors of every type on a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"the file is damaged, or is not {kind}; save or download it again"
        ) from error
