"""The `features` model: boosted trees on a target's rarest and commonest words, without torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from predictors.arrays import Floats
from predictors.complexity.interface import Rated, Target
from predictors.lexicon import word_zipf
from predictors.lexicon.word_features import word_feature_names, word_row
from predictors.ml import Kind, Progress
from predictors.ml.settings import require_positive
from predictors.ml.trees import Forest, export_tree
from predictors.text import Span, Token

GENRES = ("bible", "biomed", "europarl")
_CAPITALS = ("name", "capital", "all_capitals")
_FILE = "trees.json"


def extremes(span: Span) -> tuple[Token, Token]:
    """Return a span's rarest content word and its commonest. A word alone is both."""
    words = [token for token in span.tokens if token.content] or span.tokens
    ordered = sorted(words, key=lambda token: word_zipf(token.text))
    return ordered[0], ordered[-1]


def word_columns(tokens: Sequence[Token]) -> Floats:
    columns = np.empty((len(tokens), len(word_feature_names()) + len(_CAPITALS)), np.float32)
    for row, token in zip(columns, tokens, strict=True):
        row[: -len(_CAPITALS)] = word_row(token.text, token.lemma, token.pos)
        row[-len(_CAPITALS) :] = token.is_name, token.text[:1].isupper(), token.text.isupper()
    return columns


def genre_columns(targets: Sequence[Target]) -> Floats:
    return np.array([[each.genre == genre for genre in GENRES] for each in targets], np.float32)


def feature_columns(targets: Sequence[Target]) -> Floats:
    rarest, commonest = zip(*(extremes(target.span) for target in targets), strict=True)
    shape = [
        (len(target.span.text.split()), word is target.span.tokens[0])
        for target, word in zip(targets, rarest, strict=True)
    ]
    return np.hstack([word_columns(rarest), word_columns(commonest), np.array(shape, np.float32)])


@dataclass(frozen=True)
class Boosting:
    trees: int = 300
    depth: int = 5
    learning_rate: float = 0.03

    def __post_init__(self) -> None:
        require_positive(self, "trees", "depth", "learning_rate")


@dataclass(frozen=True)
class FeatureModel:
    forest: Forest

    def scores(self, targets: Sequence[Target]) -> Floats:
        if not targets:
            return np.empty(0)
        return self.forest.predict(feature_columns(targets)).clip(0, 1)

    def write(self, folder: Path) -> None:
        self.forest.write(folder / _FILE)


def boost(columns: Floats, scores: Floats, settings: Boosting) -> Forest:
    from sklearn.ensemble import GradientBoostingRegressor

    booster = GradientBoostingRegressor(
        n_estimators=settings.trees,
        max_depth=settings.depth,
        learning_rate=settings.learning_rate,
        min_samples_leaf=min(20, max(len(scores) // 10, 1)),
        max_features=0.2,
        subsample=0.7,
        random_state=0,
    ).fit(columns, scores)
    trees = (export_tree(tree.tree_, settings.learning_rate) for [tree] in booster.estimators_)
    return Forest([round(float(scores.mean()), 4), *trees])


def _train(examples: Sequence[Rated], settings: Boosting, progress: Progress) -> FeatureModel:
    progress(f"Growing {settings.trees} trees")
    targets, scores = zip(*examples, strict=True)
    return FeatureModel(boost(feature_columns(targets), np.array(scores), settings))


KIND = Kind.of(Boosting, _train, lambda folder: FeatureModel(Forest.read(folder / _FILE)))
