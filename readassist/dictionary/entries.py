"""What the dictionary answers with."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Translation:
    language: str
    words: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Sense:
    definition: str
    examples: tuple[str, ...]
    synonyms: tuple[str, ...]
    # WordNet's id, and its count in a tagged corpus.
    synset: str = field(default="", compare=False)
    uses: int = field(default=0, compare=False)
    is_offensive: bool = False
    gloss: Translation | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """A headword as one part of speech, commonest sense first and offensive ones last."""

    headword: str
    pos: str
    senses: tuple[Sense, ...]
    source: str  # a credit to display
    ipa: str = ""
    # Of a phrase where it stands: its first character and its end, and how hard it is.
    place: tuple[int, int] = field(default=(0, 0), compare=False)
    complexity: float | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Explanation:
    """All that the dictionary can say about a word or span where it stands, best first."""

    text: str
    lemma: str
    pos: str
    # A contraction in full.
    expansion: str | None = None
    entries: tuple[Entry, ...] = ()
    # Phrases of this sentence that the word belongs to, longest first.
    phrases: tuple[Entry, ...] = ()
    # When the whole has no entry, one for each of its parts.
    parts: tuple[Entry, ...] = ()
    # For a name with no entry, the ordinary word spelt the same. It explains `Treaty`, not `Bush`,
    # and nothing tells the two apart, so it must be shown as a possibility.
    ordinary: tuple[Entry, ...] = ()
    complexity: float | None = None
    gloss_credit: str = ""

    @property
    def is_in_phrasal_verb(self) -> bool:
        return any(phrase.pos == "VERB" for phrase in self.phrases)
