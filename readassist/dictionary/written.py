"""The learner's dictionary as its TSV files hold it, and the checks that they must pass."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import regex

from predictors import wordnet
from predictors.wordnet import Synset, all_synsets
from readassist.dictionary.entries import NAMES
from readassist.dictionary.spelling import fold, key_of

DATA = Path(__file__).parent / "data"
LEVELS = ("A1", "A2", "B1", "B2", "C1", "C2")
LABELS = frozenset({"rude", "sexual", "violent", "informal", "formal", "British", "American"})
MOST_DEFINING_WORDS = 20

# A language that is not here is written in Latin letters.
_SCRIPTS = {
    "ar": r"\p{Arabic}",
    "ja": r"[\p{Han}\p{Hiragana}\p{Katakana}]",
    "ru": r"\p{Cyrillic}",
    "uk": r"\p{Cyrillic}",
    "zh": r"\p{Han}",
}
# Such as `DNA` or `Wi-Fi`, which every script borrows.
_BORROWED = re.compile(r"[A-Z0-9][\w&/ ,.-]*", re.ASCII)
# These stand for other words in a phrase, or change too much to be found in its example.
_PLACEHOLDERS = frozenset(
    {"a", "be", "one's", "oneself", "someone", "someone's", "something", "the"}
)


class WrittenSense(NamedTuple):
    """A line of `senses.tsv`. `labels` and `synsets` are split by spaces, `easier` by commas."""

    id: str
    headword: str
    pos: str
    level: str
    labels: str
    definition: str
    example: str
    easier: str
    synsets: str


def read_rows(path: Path) -> list[list[str]]:
    """Return the cells of one of the dictionary's files, without its header."""
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()[1:]]


def senses(folder: Path = DATA) -> list[WrittenSense]:
    """Return every sense. A headword's come in the order of their use in today's news."""
    return [WrittenSense(*cells) for cells in read_rows(folder / "senses.tsv")]


def languages(folder: Path = DATA) -> list[str]:
    return sorted(path.stem for path in (folder / "translations").glob("*.tsv"))


def translations(folder: Path = DATA) -> dict[str, dict[str, str]]:
    """Map each sense's id to its translation in each language."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for language in languages(folder):
        for sense_id, words in read_rows(folder / "translations" / f"{language}.tsv"):
            found[sense_id][language] = words
    return found


def other_spellings(folder: Path = DATA) -> dict[str, list[str]]:
    """Map each headword to its other spellings, such as `color` to `colour`."""
    found = defaultdict(list)
    for spelling, headword in read_rows(folder / "spellings.tsv"):
        found[headword].append(spelling)
    return found


@cache
def renumbered() -> dict[tuple[str, int], tuple[str, bool]]:
    """Map a headword and the number of a sense from before ids to its id, and if that is sure."""
    rows = read_rows(DATA / "renumbered.tsv")
    return {(word, int(number)): (new, sure == "yes") for word, number, new, sure in rows}


def problems(folder: Path = DATA) -> Iterator[str]:
    """Yield what is wrong with the files, each with its file and line."""
    rows = read_rows(folder / "senses.tsv")
    ids = Counter(cells[0] for cells in rows)
    members = {each.id: each for each in all_synsets()}
    for line, cells in enumerate(rows, start=2):
        if len(cells) != len(WrittenSense._fields):
            found = [f"it has {len(cells)} columns, not {len(WrittenSense._fields)}"]
        else:
            found = [*_problems_of(WrittenSense(*cells), members)]
            found += ["its id is used twice"] * (ids[cells[0]] > 1)
        yield from (f"senses.tsv, line {line}: {problem}" for problem in found)
    for language in languages(folder):
        name = f"translations/{language}.tsv"
        for line, cells in enumerate(read_rows(folder / name), start=2):
            if len(cells) != 2 or cells[0] not in ids:
                yield f"{name}, line {line}: it needs the id of a sense, a tab and a translation"
            elif not _is_in_script(cells[1], language):
                yield f"{name}, line {line}: the translation is empty, or in another script"


def _problems_of(sense: WrittenSense, members: dict[str, Synset]) -> Iterator[str]:
    if not re.fullmatch(r"\S+\.[a-z]+\.\d+", sense.id):
        yield "an id looks like chair.noun.1"
    if sense.pos not in NAMES:
        yield f"{sense.pos} is not a Universal part of speech"
    if sense.level not in LEVELS:
        yield "the level must be from A1 to C2"
    if unknown := set(sense.labels.split()) - LABELS:
        yield f"there is no label {unknown.pop()}"
    if not 0 < len(sense.definition.split()) <= MOST_DEFINING_WORDS:
        yield f"a definition has from 1 to {MOST_DEFINING_WORDS} words"
    if not _shows(sense.example, sense.headword):
        yield "the example lacks the headword"
    for synset in sense.synsets.split():
        if synset not in members:
            yield f"WordNet 3.0 has no synset {synset}"
        elif key_of(fold(sense.headword)) not in (key_of(fold(w)) for w in members[synset].words):
            yield f"{synset} is no meaning of {sense.headword}"
        elif len(sense.definition.split()) > 4 and sense.definition == members[synset].definition:
            yield "the definition is WordNet's"


def _shows(example: str, headword: str) -> bool:
    """Say whether an example has each word of the headword, in any form."""
    words = re.findall(r"[\w']+", fold(example))
    irregular = (wordnet.irregular_forms(pos) for pos in wordnet.FILE_SUFFIXES)
    words += [base for forms in irregular for word in words for base in forms.get(word, ())]
    text, parts = " ".join(words), re.findall(r"[\w']+", fold(headword))
    wanted = (part for part in parts if len(parts) == 1 or part not in _PLACEHOLDERS)
    return all(re.sub("(?<=.)(ie|e|y|an|fe|f)$", "", part) in text for part in wanted)


def _is_in_script(text: str, language: str) -> bool:
    is_clean = text == unicodedata.normalize("NFC", text.strip())
    script = _SCRIPTS.get(language, r"[\p{Latin}\d]")
    return is_clean and bool(regex.search(script, text) or _BORROWED.fullmatch(text))
