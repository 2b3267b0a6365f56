"""An RSS or Atom feed."""

import re

SNIFFED_BYTES = 2**14
_ROOT = re.compile(
    rb"[^<]*+(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\])?\s*>)*+"
    rb"<(?:\w+:)?(?:rss|feed|RDF)[\s>]",
    re.DOTALL,
)


def is_feed(content: bytes) -> bool:
    """By its first element, since servers and people give feeds every type and name."""
    return bool(_ROOT.match(content[:SNIFFED_BYTES].replace(b"\0", b"")))
