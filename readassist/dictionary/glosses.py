"""Translations by WordNet 3.0 synset, from the tab files of the Open Multilingual Wordnet."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import langcodes
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from predictors.corpora.tabs import unquoted
from predictors.errors import InputError
from predictors.text import read_text
from readassist.accounts.languages import language_choices
from readassist.accounts.models import User
from readassist.dictionary.entries import Entry, Explanation, Translation
from readassist.dictionary.models import Gloss, GlossSet
from readassist.dictionary.offence import MIXED
from readassist.runtime.caching import Compiled, among
from readassist.runtime.jobs import NETWORK, Job

# By the code of a first language: its file, and that file's SHA-256.
PINNED = {
    "ar": ("wn-wikt-arb.tab", "39a716cac040e7e8431df951576ee2d64a3ce4a558c761550a31b647a022cc2d"),
    "es": ("wn-wikt-spa.tab", "d8c26d7c7f2e1666af5db8b04d7400e53d04b3fae42462d325b6c128a51ec8c4"),
    "zh": ("wn-wikt-cmn.tab", "a850d11dd39d24a972797fcbdedecd737485b74d8b4e0665008a80916520f6d0"),
}
MOST_BYTES = 50_000_000

_MOST_WORDS, _LONGEST_WORD = 4, 80
_SYNSET = re.compile(r"(\d{8})-([nvasr])")
_LAYOUT = (
    "A line needs a synset such as 02084071-n, a kind such as spa:lemma, and a word, with tabs."
)


class GlossFile(NamedTuple):
    """`code` is the language that its lines name, if any does."""

    credit: str
    code: str
    words: dict[str, list[str]]


def download(language: str) -> str:
    if language not in PINNED or not settings.GLOSSES_URL:
        cause = "Downloads are off" if language in PINNED else "No download is pinned for it"
        raise InputError(f"{cause}. Give a file: `readassist add_glosses {language} FILE`.")
    name, checksum = PINNED[language]
    address = f"{settings.GLOSSES_URL.rstrip('/')}/{name}"
    try:
        with urlopen(address, timeout=20) as response:
            content: bytes = response.read(MOST_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(
            f"Cannot download {address} ({getattr(error, 'reason', error)}). Fetch it elsewhere, "
            f"and run `readassist add_glosses {language} FILE`."
        ) from None
    if hashlib.sha256(content).hexdigest() != checksum:
        raise InputError(f"{address} does not match its checksum, so it was not used.")
    return content.decode()


def parse(text: str, name: str) -> GlossFile:
    """Read a file of glosses.

    The header has the source's name, a language, an address and the licence.
    """
    credit, code, words = name, "", dict[str, list[str]]()
    for number, line in enumerate(text.split("\n"), start=1):
        if "\0" in line:
            raise InputError(f"{name}, line {number} is not text. Save the file as UTF-8.")
        first, *rest = (unquoted(cell.strip()) for cell in line.strip().split("\t"))
        if synset := _SYNSET.fullmatch(first.lower()):
            if len(rest) < 2 or rest[1].count('"') == 1 or "\x1b" in line:
                raise InputError(f"{name}, line {number}: {_LAYOUT}")
            prefix, _, kind = rest[0].lower().rpartition(":")
            known = words.setdefault(f"{synset[1]}-{synset[2].replace('s', 'a')}", [])
            word, code = " ".join(rest[1].replace("_", " ").split()), code or prefix
            if kind == "lemma" and word not in known and 0 < len(word) <= _LONGEST_WORD:
                known += [word][: _MOST_WORDS - len(known)]
        elif first.startswith("#") and len(rest) >= 3 and credit == name:
            credit = f"{first.lstrip('# ')}, {rest[2]}"
        elif first and not first.startswith("#") and (words or "lemma" in line.lower()):
            raise InputError(f"{name}, line {number}: {_LAYOUT}")
    if not any(words.values()):
        raise InputError(f"{name} has no glosses. {_LAYOUT}")
    return GlossFile(credit[:200], code, {synset: each for synset, each in words.items() if each})


def add_glosses(language: str, path: Path | None = None) -> GlossSet:
    """Replace a language's glosses with those of a file, or of the pinned download."""
    if language not in dict(language_choices()):
        raise InputError(f"No first language has the code {language!r}. Give one such as es or zh.")
    if path is None:
        found = parse(download(language), "the download")
    elif path.is_file() and path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} holds over {MOST_BYTES // 10**6} MB.")
    else:
        found = parse(read_text(path), path.name)
    if not _is_language(found.code, language):
        raise InputError(f"These glosses are in {found.code}, which is not {language}.")
    fields = {"credit": found.credit, "problem": "", "tried_at": timezone.now()}
    with transaction.atomic():
        glosses, _ = GlossSet.objects.update_or_create(language=language, defaults=fields)
        glosses.entries.all().delete()
        rows = (Gloss(set=glosses, synset=s, words=words) for s, words in found.words.items())
        Gloss.objects.bulk_create(rows, batch_size=5000)
    return glosses


def with_glosses(word: Explanation, language: str) -> Explanation:
    """Add translations to the first entry and the phrases, which the panel has open."""
    opened = (*word.entries[:1], *word.phrases)
    # A sense with coarse English words has coarse translations too.
    senses = (sense for entry in opened for sense in entry.senses if not sense.is_offensive)
    synsets = [sense.synset for sense in senses if sense.synset and sense.synset not in MIXED]
    if not (rows := _glosses(language, synsets) if language and synsets else ()):
        return word
    found = {synset: Translation(language, tuple(words)) for synset, words, _ in rows}

    def glossed(entries: Iterable[Entry]) -> tuple[Entry, ...]:
        return tuple(
            replace(e, senses=tuple(replace(s, gloss=found.get(s.synset)) for s in e.senses))
            for e in entries
        )

    entries = glossed(word.entries[:1]) + word.entries[1:]
    return replace(word, entries=entries, phrases=glossed(word.phrases), gloss_credit=rows[0][2])


@Compiled
def _glosses(language: str, synsets: list[str]) -> QuerySet[Gloss, tuple[str, list[str], str]]:
    rows = Gloss.objects.filter(among("synset", synsets), set=language)
    return rows.values_list("synset", "words", "set__credit")


def _is_language(code: str, language: str) -> bool:
    """`cmn` is Chinese and `arb` is Arabic. A code that means nothing says nothing."""
    if not langcodes.tag_is_valid(code):
        return True
    return langcodes.tag_distance(language, langcodes.standardize_tag(code, macro=True)) < 25


class FetchGlosses(Job):
    """The key is the language. A failure is kept for the Site page."""

    lane = NETWORK
    time_limit = timedelta(minutes=15)

    @classmethod
    def sweep(cls) -> None:
        if settings.GLOSSES_URL:
            loaded = GlossSet.objects.filter(problem="").values("language")
            speakers = User.objects.filter(l1__in=PINNED, is_simulated=False).exclude(l1__in=loaded)
            cls.ensure(speakers.values_list("l1", flat=True).distinct())

    def run(self) -> None:
        if not GlossSet.objects.filter(language=self.key, problem="").exists():
            add_glosses(self.key)

    def fail(self, problem: str) -> None:
        GlossSet.objects.get_or_create(language=self.key)
        # A file may have been added meanwhile.
        failed = GlossSet.objects.filter(language=self.key, credit="")
        failed.update(
            problem=problem or "The worker's output has the cause.", tried_at=timezone.now()
        )
