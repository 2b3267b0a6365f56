"""Random secrets that people write down and type again."""

import hashlib
import secrets
import textwrap

# No 0, O, 1, I or L, which are easily confused on paper.
_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def new_code(groups: int = 4) -> str:
    """Groups of four characters, each worth nearly 20 bits."""
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(groups))


def as_issued(typed: str) -> str:
    """Rewrite a typed code as `new_code` would write it, whatever its case and spacing."""
    return "-".join(textwrap.wrap("".join(filter(str.isalnum, typed)).upper(), 4))


def digest(code: str) -> str:
    """Hash a code for storing. It is too random to need a salt."""
    return hashlib.sha256("".join(filter(str.isalnum, code)).upper().encode()).hexdigest()
