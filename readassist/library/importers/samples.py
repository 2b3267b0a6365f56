"""The articles that a new site opens with."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from predictors.text import read_text
from readassist.library.adding import add_article
from readassist.library.importers.plain import read_plain
from readassist.library.models import Article

FOLDER = Path(__file__).parent.parent / "samples"


def add_samples(say: Callable[[str], None], **_: object) -> None:
    """Add the samples that the site has never had. A file's name starts with its level."""
    known = set(Article.objects.samples().values_list("title", flat=True))
    added = 0
    for path in sorted(FOLDER.glob("*.txt")):
        draft = replace(
            read_plain(read_text(path), fallback_title=path.stem),
            source="Model-written sample",
            level=path.stem[:2].upper(),
            is_sample=True,
        )
        if draft.title not in known and add_article(draft):
            added += 1
    if added:
        say(f"Added {added} sample articles.")
