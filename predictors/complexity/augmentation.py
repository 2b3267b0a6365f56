"""Wei and Zou's (2019) four ways to vary a sentence. None of them touches the target."""

from collections.abc import Callable, Sequence
from random import Random

from predictors.lexicon import taxonomy
from predictors.text.document import Span, Token

CHANGED_SHARE = 0.1

# The words of the context, with None where the target stands.
Words = list[str | None]


def varied(span: Span, operation: str, random: Random) -> str:
    """The span's document after one of `OPERATIONS`, on a tenth of its words."""
    before, after = span.document.tokens[: span.start], span.document.tokens[span.end :]
    words: Words = [*(token.text for token in before), None, *(token.text for token in after)]
    synonyms = {token.text: found for token in (*before, *after) if (found := _synonyms(token))}
    for _ in range(max(1, round(CHANGED_SHARE * len(words)))):
        OPERATIONS[operation](words, synonyms, random)
    return " ".join(span.text if word is None else word for word in words)


def _synonyms(token: Token) -> list[str]:
    if not token.content or token.is_name:
        return []
    listed = taxonomy.first_sense(token.lemma, token.pos).synonyms
    return [word.replace("_", " ") for word in listed if word != token.lemma]


def _replace(words: Words, synonyms: dict[str, list[str]], random: Random) -> None:
    if places := [place for place, word in enumerate(words) if word in synonyms]:
        place = random.choice(places)
        words[place] = random.choice(synonyms[str(words[place])])


def _insert(words: Words, synonyms: dict[str, list[str]], random: Random) -> None:
    if synonyms:
        synonym = random.choice(random.choice(list(synonyms.values())))
        words.insert(random.randint(0, len(words)), synonym)


def _swap(words: Words, synonyms: dict[str, list[str]], random: Random) -> None:
    if len(places := _context(words)) > 1:
        first, second = random.sample(places, 2)
        words[first], words[second] = words[second], words[first]


def _delete(words: Words, synonyms: dict[str, list[str]], random: Random) -> None:
    if places := _context(words):
        del words[random.choice(places)]


def _context(words: Sequence[str | None]) -> list[int]:
    return [place for place, word in enumerate(words) if word is not None]


OPERATIONS: dict[str, Callable[[Words, dict[str, list[str]], Random], None]] = {
    "replace": _replace,
    "insert": _insert,
    "swap": _swap,
    "delete": _delete,
}
