"""Random secrets that people write down and type again."""

import hashlib
import secrets

# No 0, O, 1, I or L, which are easily confused on paper.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def new_code() -> str:
    """Four groups of four characters: 79 bits."""
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))


def digest(code: str) -> str:
    """What is stored of a code, whatever its case and spacing. It is too random to need a salt."""
    return hashlib.sha256("".join(filter(str.isalnum, code)).upper().encode()).hexdigest()
