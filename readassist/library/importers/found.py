from typing import NamedTuple

from predictors.errors import InputError
from readassist.library.adding import Draft


class Found(NamedTuple):
    """An article in a file, or why it could not be read. `place` says where it is."""

    place: str
    content: Draft | InputError
