import hashlib

SPLITS = ("train", "dev", "test")


def split_of(doc_id: str) -> str:
    """By the id alone, so that a document keeps its split whatever else is in the bundle."""
    tenth = int.from_bytes(hashlib.sha256(doc_id.encode()).digest()[:8]) % 10
    return {8: "dev", 9: "test"}.get(tenth, "train")
