"""Feedback on a summary: the points it makes, the runs it copied and the words it uses."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from predictors.summaries.coverage import main_points, verdicts
from predictors.summaries.overlap import spelling
from predictors.text import Document, Token, plain_form
from predictors.text.document import sentences_of
from predictors.text.tokeniser import token_spans
from predictors.wordnet import base_forms, is_lemma

_SHORTEST_RUN = 8
_INSIDE_NAMES = frozenset({"of", "for", "and", "the", "on", "de", "'s"})
_LONGEST_OBJECT = 4
_OBJECT_TAGS = frozenset({"DET", "ADJ", "NOUN", "PROPN", "PRON", "NUM", "PART"})


class Point(NamedTuple):
    """A main sentence's characters in the article. `verdict` is covered, missed or unsure."""

    start: int
    end: int
    verdict: str


class Feedback(NamedTuple):
    """`copied` has characters in the summary, and `used` those of the given words that it uses."""

    points: list[Point]
    copied: list[tuple[int, int]]
    used: list[str]


def review(
    article: Document, summary: Document, words: Sequence[str], *, has_title: bool, encoder: bool
) -> Feedback:
    """Give feedback on a summary: the article's points that it makes, its copying, its words.

    The points depend on the article alone. With `encoder`, it may raise EncoderUnavailable.
    """
    points = main_points(article, has_title)
    judged = zip(points, verdicts(points, summary, encoder), strict=True)
    return Feedback(
        [Point(*point.characters, verdict) for point, verdict in judged],
        copied_runs(article, summary),
        used_words(article, summary, words),
    )


def copied_runs(article: Document, summary: Document) -> list[tuple[int, int]]:
    """Find long copied runs as the summary's characters, ignoring capitals and punctuation."""
    source, written = ([t for t in text.tokens if t.is_word] for text in (article, summary))
    source_forms, forms = ([f"{spelling(t)} " for t in words] for words in (source, written))
    text = " " + "".join(source_forms)
    places = {at: index for index, at in enumerate(accumulate(map(len, source_forms), initial=0))}
    runs: list[tuple[int, int]] = []
    first = 0
    for last in range(len(written)):
        # The longest run that ends here. At worst it is empty, which is always found.
        while (at := text.find(" " + "".join(forms[first : last + 1]))) < 0:
            first += 1
        if _length(source[places[at] : places[at] + last + 1 - first]) >= _SHORTEST_RUN:
            start = written[first].start
            if runs and start < runs[-1][1]:
                start, _ = runs.pop()
            runs.append((start, written[last].end))
    return runs


def _length(words: Sequence[Token]) -> int:
    """A name or a date has no other wording, so it counts as one word."""
    kept = [(index, word) for index, word in enumerate(words) if word.text not in _INSIDE_NAMES]
    joined = (
        end - start
        for (start, one), (end, two) in pairwise(kept)
        if _is_fixed(one) and _is_fixed(two) and one.sentence == two.sentence
    )
    return len(words) - sum(joined)


def _is_fixed(word: Token) -> bool:
    return word.is_name or word.pos == "NUM" or (word.content and word.text.istitle())


def used_words(article: Document, summary: Document, words: Sequence[str]) -> list[str]:
    """List the given words that a summary uses, as headwords or as the article inflects them."""
    lemmas = {spelling(token): token.lemma.lower() for token in article.tokens}
    # "Found" a company is not "find", whatever else the article has found.
    lemmas |= {lemma: lemma for lemma in lemmas.values()}
    written = [
        [(token, _forms(token)) for token in sentence.tokens if spelling(token) != "-"]
        for sentence in sentences_of(summary)
    ]
    used = []
    for word in dict.fromkeys(words):
        parts = [plain_form(word[start:end]).lower() for start, end in token_spans(word)]
        wanted = [{part, lemmas.get(part, part)} for part in parts if part != "-"]
        if wanted and any(_has(sentence, wanted) for sentence in written):
            used.append(word)
    return used


def _forms(token: Token) -> set[str]:
    """Tags are unsure in a learner's English, so any noun or verb that it may come from counts."""
    form = spelling(token)
    return {form, token.lemma.lower(), *base_forms(form, "NOUN"), *base_forms(form, "VERB")}


def _has(sentence: Sequence[tuple[Token, set[str]]], wanted: Sequence[set[str]]) -> bool:
    """A verb's object may come between it and the rest of its phrase."""
    head, *rest = wanted
    longest_gap = _LONGEST_OBJECT if any(is_lemma(form, "VERB") for form in head) else 0
    for after in (index + 1 for index, (_, forms) in enumerate(sentence) if forms & head):
        for start in range(after, after + longest_gap + 1):
            tail = sentence[start : start + len(rest)]
            if len(tail) < len(rest):
                break
            if all(forms & part for (_, forms), part in zip(tail, rest, strict=True)):
                return True
            if tail[0][0].pos not in _OBJECT_TAGS or tail[0][0].text == "to":
                break
    return False
