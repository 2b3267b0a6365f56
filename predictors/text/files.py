from pathlib import Path

from predictors.errors import InputError

_REMEDY = "Save it as plain text with the UTF-8 encoding and try again."


def read_text(path: str | Path) -> str:
    """The text of a UTF-8 file, with or without a byte-order mark."""
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path} is not UTF-8 text (see line {line}). {_REMEDY}") from error
    except OSError as error:
        raise InputError(
            f"{path} cannot be read: {error.strerror}. Give the path of a text file you can open."
        ) from error
    if "\0" in text:
        raise InputError(f"{path} holds NUL bytes, so it is UTF-16 or not text. {_REMEDY}")
    return text
