import hashlib
import json
from collections.abc import Sequence

SPLITS = ("train", "dev", "test")


def split_of(doc_id: str) -> str:
    """A document's own split: by the id alone, so that it stays the same as the data grows."""
    tenth = int.from_bytes(hashlib.sha256(doc_id.encode()).digest()[:8]) % 10
    return {8: "dev", 9: "test"}.get(tenth, "train")


class Splitter:
    """Gives each reading its document's split. A copy of an earlier text goes where that went."""

    def __init__(self) -> None:
        self._of_text: dict[bytes, str] = {}
        self._of_document: dict[str, str] = {}

    def place(self, doc_id: str, tokens: Sequence[str]) -> str:
        text = hashlib.sha256(json.dumps(tokens).encode()).digest()
        split = self._of_text.setdefault(text, self._of_document.get(doc_id) or split_of(doc_id))
        self._of_document.setdefault(doc_id, split)
        return split
