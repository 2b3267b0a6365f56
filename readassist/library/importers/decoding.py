"""Bytes as text."""

import logging

from bs4.dammit import EncodingDetector, UnicodeDammit

from predictors.errors import InputError

# Its one warning repeats the refusal below.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)

# Browsers read pages with these labels as Windows-1252, and the pages rely on it.
_MEAN_WINDOWS = ("iso-8859-1", "latin1", "latin-1")
# Bytes. In less than a sentence, detection is wrong more often than the commonest code page is.
_TOO_SHORT = 80


def decode(content: bytes, declared: str | None = None) -> str:
    """Read bytes by their byte-order mark, as UTF-8, as declared, or as chardet finds them."""
    encodings = ["utf-8", declared or "utf-8", *["windows-1252"] * (len(content) < _TOO_SHORT)]
    decoded = UnicodeDammit(content, user_encodings=encodings, exclude_encodings=_MEAN_WINDOWS)
    text = decoded.unicode_markup or ""
    if text and (decoded.contains_replacement_characters or "\0" in text):
        raise InputError("the file is not text in any encoding that we know; save it as UTF-8")
    return text


def decode_markup(content: bytes) -> str:
    return decode(content, EncodingDetector.find_declared_encoding(content, is_html=True))
