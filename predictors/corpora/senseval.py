"""Sense-tagged text in the XML of Raganato et al. (2017), and its file of gold sense keys."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from predictors.errors import InputError
from predictors.text import Document, Span, Token, read_text

MOST_MEGABYTES = 100

_LAYOUT = "It needs <sentence> elements that hold <wf> and <instance id lemma pos> elements."
_TAGS = {"N": "NOUN", "V": "VERB", "A": "ADJ", "J": "ADJ", "R": "ADV", ".": "PUNCT"}


class Instance(NamedTuple):
    id: str
    span: Span


def read_instances(path: Path) -> list[Instance]:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Name an XML file.")
    if path.stat().st_size > MOST_MEGABYTES * 10**6:
        raise InputError(f"{path} holds over {MOST_MEGABYTES} MB. Split it into several files.")
    try:
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path} is not well-formed XML ({error}). {_LAYOUT}") from None
    texts = root.findall(".//{*}text") or [root]
    instances = [instance for text in texts for instance in _instances(text)]
    if not instances:
        raise InputError(f"{path} has no instance. {_LAYOUT}")
    counts = Counter(instance.id for instance in instances)
    if bad := [name for name, count in counts.items() if count > 1 or len(name.split()) != 1]:
        raise InputError(
            f"{path}: an instance needs its own id, with no space, not {bad[0][:60]!r}."
        )
    return instances


def read_gold(path: Path) -> dict[str, frozenset[str]]:
    """Read the right sense keys of each instance, by its id."""
    gold = {}
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        match line.split():
            case [name, *keys] if keys and all("%" in key for key in keys):
                gold[name] = frozenset(key.lower() for key in keys)
            case [_, *_]:
                raise InputError(f"{path}, line {number}: give an id, a space and sense keys.")
    return gold


def _instances(text: ElementTree.Element) -> Iterator[Instance]:
    tokens: list[Token] = []
    places, start = [], 0
    for number, sentence in enumerate(text.iterfind(".//{*}sentence")):
        for element in sentence:
            lemma = element.get("lemma", "").replace("_", " ").strip()
            word = " ".join((element.text or "").replace("_", " ").split()) or lemma or "_"
            if element.tag.rpartition("}")[2] == "instance":
                places.append((element.get("id", "").strip(), len(tokens)))
            tag = element.get("pos", "").upper()
            end = start + len(word)
            tokens.append(Token(word, lemma or word, _TAGS.get(tag, tag), 0, number, start, end))
            start = end + 1
    document = Document(" ".join(token.text for token in tokens), tuple(tokens))
    return (Instance(name, Span(document, place, place + 1)) for name, place in places)
