"""What describes a CWI instance besides a model's scores.

Nothing here reads which other spans are instances: a phrase is mostly there because someone marked
it, so that would give labels away.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from predictors.arrays import Floats, Integers
from predictors.corpora.cwi import GENRES
from predictors.corpora.cwi_records import Corpus
from predictors.lookup.features import feature_table
from predictors.lookup.readings import distinct_texts
from predictors.text.document import Token

_TAGS = {tag: n for n, tag in enumerate(("NOUN", "PROPN", "VERB", "ADJ", "ADV", "ADP", "DET"), 1)}
_RARE_ZIPF = 4.3
_STEM_LETTERS = 6


class Described(NamedTuple):
    """An entry an instance. `spellings` are its text, lemma and stem; a phrase has only a text."""

    features: Floats
    spellings: list[tuple[str, str, str]]
    paragraphs: list[str]
    genres: Integers
    lengths: Integers
    marks: Integers


def describe(corpus: Corpus) -> Described:
    records, instances = corpus
    distinct, texts = distinct_texts(records)
    documents = [distinct[text] for text in texts]
    tokens = [token for document in documents for token in document.tokens]
    lengths = [len(document.tokens) for document in documents]
    starts = np.cumsum([0, *lengths])
    table = feature_table(documents)
    zipf = table.zipf[table.rows]
    rarity = np.where([token.is_word for token in tokens], -zipf, -np.inf)
    paragraphs = np.repeat([record.user_id for record in records], lengths)
    in_paragraph = _paragraph_features(tokens, zipf, paragraphs.tolist())

    genres = np.array([GENRES.index(records[each.record].extra["genre"]) for each in instances])
    rows, spellings = [], []
    for (record, start, end, _), genre in zip(instances, genres, strict=True):
        sentence = slice(starts[record], starts[record + 1])
        span = slice(sentence.start + start, sentence.start + end)
        rarest = span.start + int(rarity[span].argmax())
        own = [
            genre,
            *_span_features(tokens[span], zipf[span]),
            *_sentence_features(tokens[sentence], zipf[sentence], start, end),
        ]
        rows.append(np.concatenate([table.features[table.rows[rarest]], in_paragraph[rarest], own]))
        spellings.append(_spellings(tokens[span]))
    return Described(
        features=np.array(rows),
        spellings=spellings,
        paragraphs=[records[each.record].user_id for each in instances],
        genres=genres,
        lengths=np.array([each.end - each.start for each in instances]),
        marks=np.array([each.marks for each in instances]),
    )


def _span_features(tokens: Sequence[Token], zipf: Floats) -> Iterator[float]:
    text = " ".join(token.text for token in tokens)
    yield from (len(tokens), len(text), text.isupper())
    yield from (float(zipf.mean()), zipf.max(), zipf[0], zipf[-1])
    yield sum(token.text[0].isupper() for token in tokens) / len(tokens)
    yield sum(token.is_name for token in tokens) / len(tokens)
    yield sum(not token.content for token in tokens)
    yield from (_TAGS.get(tokens[0].pos, 0), _TAGS.get(tokens[-1].pos, 0))


def _sentence_features(
    tokens: Sequence[Token], zipf: Floats, start: int, end: int
) -> Iterator[float]:
    yield from (start, len(tokens))
    for neighbour in (start - 1, end):
        exists = 0 <= neighbour < len(tokens)
        yield from (zipf[neighbour], _TAGS.get(tokens[neighbour].pos, 0)) if exists else (-1, -1)


def _paragraph_features(tokens: Sequence[Token], zipf: Floats, paragraphs: list[str]) -> Floats:
    """A row a token. People mark the hardest few words of a paragraph, and each of them once."""
    members = defaultdict(list)
    for index, paragraph in enumerate(paragraphs):
        members[paragraph].append(index)
    features = np.empty((len(tokens), 6))
    for indices in members.values():
        rivals = np.sort(zipf[[i for i in indices if tokens[i].content and not tokens[i].is_name]])
        rare_words = np.searchsorted(rivals, _RARE_ZIPF)
        lemmas = [tokens[index].lemma.lower() for index in indices]
        mentions, earlier = Counter(lemmas), Counter[str]()
        for place, (index, lemma) in enumerate(zip(indices, lemmas, strict=True)):
            features[index, :3] = place / len(indices), len(indices), rare_words
            features[index, 3:] = earlier[lemma], mentions[lemma], rivals.searchsorted(zipf[index])
            earlier[lemma] += 1
    return features


def _spellings(tokens: Sequence[Token]) -> tuple[str, str, str]:
    text = " ".join(token.text for token in tokens).lower()
    if len(tokens) > 1:
        return text, text, text
    return text, tokens[0].lemma.lower(), text[:_STEM_LETTERS]
