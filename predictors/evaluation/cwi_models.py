"""From a look-up model's token scores to a probability for each CWI word or phrase.

Boosted trees on whole instances learn what token labels lose: phrases and counts. A logistic
regression combines the two. No feature reads which other spans are instances: a phrase is mostly
there because someone marked it, so that would give labels away.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from predictors.arrays import Flags, Floats, Integers
from predictors.corpora.cwi import GENRES, Corpus, Instance
from predictors.lookup.examples import distinct_texts
from predictors.lookup.features import feature_table
from predictors.ml import Gaussian, logit, sigmoid
from predictors.ml.logistic import fit_logistic
from predictors.text import Token

_TAGS = {tag: n for n, tag in enumerate(("NOUN", "PROPN", "VERB", "ADJ", "ADV", "ADP", "DET"), 1)}
_RARE_ZIPF = 4.3
_STEM_LETTERS = 6
# The task asks whether anyone marked an instance. Learning the stricter cuts too measures better.
_LEAST_MARKS = (1, 2, 5)
_ROUNDS = 300
FOLDS = 10
# Look-up models rule some tokens out by a prior, and how far out says nothing more.
_LOGIT_LIMIT = 6.0
_WEIGHT_PRIOR = (0.0, 0.5)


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


@dataclass(frozen=True)
class InstanceTrees:
    train: Described
    booster: Any

    @classmethod
    def fit(cls, train: Described) -> "InstanceTrees":
        from sklearn.ensemble import HistGradientBoostingClassifier

        features = np.hstack([train.features, marks_elsewhere(train, train)])
        booster = HistGradientBoostingClassifier(
            max_iter=_ROUNDS,
            learning_rate=0.05,
            max_features=0.3,
            min_samples_leaf=30,
            l2_regularization=5,
            early_stopping=False,
            random_state=0,
        ).fit(
            np.vstack([_asking(least, features) for least in _LEAST_MARKS]),
            np.concatenate([train.marks >= least for least in _LEAST_MARKS]),
        )
        return cls(train, booster)

    def logits(self, instances: Described) -> Floats:
        features = np.hstack([instances.features, marks_elsewhere(instances, self.train)])
        logits: Floats = self.booster.decision_function(_asking(1, features))
        return logits


def marks_elsewhere(instances: Described, train: Described) -> Floats:
    """Sum up how each instance's text, lemma and stem were judged elsewhere in `train`.

    For each of the three: how often it occurs, its share of complex ones, and its mean log marks.
    """
    # Sums of 1, of the label and of the log marks: overall, and for each paragraph.
    sums: dict[tuple[int, str, str | None], Floats] = defaultdict(lambda: np.zeros(3))
    terms = np.column_stack([np.ones(len(train.marks)), train.marks > 0, np.log1p(train.marks)])
    for spellings, paragraph, term in zip(train.spellings, train.paragraphs, terms, strict=True):
        for key in enumerate(spellings):
            sums[*key, None] += term
            sums[*key, paragraph] += term
    elsewhere = np.array([
        [sums[*key, None] - sums[*key, paragraph] for key in enumerate(spellings)]
        for spellings, paragraph in zip(instances.spellings, instances.paragraphs, strict=True)
    ])  # fmt: skip
    counts = elsewhere[..., :1]
    # Rounded, or the last digits would still tell of the marks that were subtracted.
    means = np.where(counts, elsewhere[..., 1:] / counts.clip(min=1), -1).round(6)
    return np.concatenate([counts, means], axis=2).reshape(len(elsewhere), -1)


def _asking(least_marks: int, features: Floats) -> Floats:
    return np.column_stack([features, np.full(len(features), least_marks)])


def pooled_logits(scores: Sequence[Floats], instances: Sequence[Instance]) -> Floats:
    """Return the highest and mean logit of each instance, from an array of scores a record."""
    logits = [logit(each).clip(-_LOGIT_LIMIT, _LOGIT_LIMIT) for each in scores]
    spans = [logits[record][start:end] for record, start, end, _ in instances]
    return np.array([(span.max(), span.mean()) for span in spans])


def design_matrix(instances: Described, evidence: Sequence[Floats]) -> Floats:
    """Build the combiner's columns: evidence for words and phrases apart, then the genre."""
    phrase = instances.lengths[:, None] > 1
    columns = np.column_stack([np.ones(len(phrase)), *evidence, np.log(instances.lengths)])
    return np.hstack([columns * ~phrase, columns * phrase, np.eye(len(GENRES))[instances.genres]])


def combine(design: Floats, labels: Flags, unlabelled: Floats) -> Floats:
    """Fit a logistic regression, and return its probabilities for the rows of `unlabelled`."""
    prior = Gaussian.independent(*[_WEIGHT_PRIOR] * design.shape[1])
    weights = fit_logistic(design, labels.astype(float), np.zeros(len(labels)), prior).mean
    return sigmoid(unlabelled @ weights)


def combine_out_of_fold(design: Floats, labels: Flags, paragraphs: Sequence[str]) -> Floats:
    """Return each row's probability, from a regression that saw no label of its paragraph."""
    folds = np.unique(paragraphs, return_inverse=True)[1] % FOLDS
    probabilities = np.empty(len(labels))
    for fold in np.unique(folds):
        held = folds == fold
        probabilities[held] = combine(design[~held], labels[~held], design[held])
    return probabilities
