"""The systems, from a plain average to a prompted model. Each learns, then scores new contexts."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import log1p
from typing import Any

import numpy as np

from predictors.arrays import Floats
from predictors.contexts import CONTEXTS, Context
from predictors.contexts.interface import Rated, feature_rows
from predictors.contexts.neighbours import repeats
from predictors.llm.client import DEFAULT_MODEL, Chat, Client, PromptedSettings, quoted
from predictors.ml import Progress
from predictors.ml.settings import NoSettings, require, require_positive

_TASK = (
    "A pupil meets a new word in a passage. Rate how well the passage shows its meaning: "
    "1 misleads, 2 gives no help, 3 gives some idea, 4 makes it clear. Answer with the number."
)
_RATING = re.compile(r"(?<![\d.])[1-4](?:\.\d+)?(?!\d)")
System = Callable[[Sequence[Rated], Sequence[Context], Any, Progress], Floats]


@dataclass(frozen=True)
class Prompting:
    encoder: str = DEFAULT_MODEL
    endpoint: str = ""
    shots: int = 4

    def __post_init__(self) -> None:
        require(0 <= self.shots <= 20, "shots must be from 0 to 20")
        self.client()

    def client(self) -> Client:
        return Client(self.encoder, PromptedSettings(endpoint=self.endpoint, answer_tokens=8))


def _prompted(
    train: Sequence[Rated], wanted: Sequence[Context], settings: Prompting, progress: Progress
) -> Floats:
    """NaN stands for an answer without a rating. The shots span the training ratings."""
    ordered = sorted(train, key=lambda example: example.score)
    places = np.linspace(0, len(ordered) - 1, settings.shots).astype(int)
    opening: Chat = [{"role": "system", "content": _TASK}]
    for shot in (ordered[place] for place in np.random.default_rng(0).permutation(places)):
        answer = {"role": "assistant", "content": str(round(1 + 3 * shot.score))}
        opening += [_question(shot.context), answer]
    client = settings.client()
    chats = [[*opening, _question(context)] for context in wanted]
    answers = client.answers({client.key(chat): chat for chat in chats}, progress)
    found = (_RATING.search(answers[client.key(chat)]) for chat in chats)
    return np.array([(min(float(each[0]), 4) - 1) / 3 if each else np.nan for each in found])


def _question(context: Context) -> dict[str, str]:
    target = context.target
    text = f"Word: {quoted(target.text)}\nPassage: {quoted(target.document.text)}"
    return {"role": "user", "content": text}


@dataclass(frozen=True)
class BagSettings:
    least_count: int = 6

    def __post_init__(self) -> None:
        require_positive(self, "least_count")


def context_words(context: Context) -> list[str]:
    own, tokens = set(repeats(context.target)), context.target.document.tokens
    return [t.text.lower() for place, t in enumerate(tokens) if t.is_word and place not in own]


def _average(train: Sequence[Rated], wanted: Sequence[Context], *_: object) -> Floats:
    return np.full(len(wanted), _scores(train).mean())


def _length(train: Sequence[Rated], wanted: Sequence[Context], *_: object) -> Floats:
    return _least_squares(
        train, wanted, lambda some: [[log1p(len(context_words(c)))] for c in some]
    )


def _linear(train: Sequence[Rated], wanted: Sequence[Context], *_: object) -> Floats:
    return _least_squares(train, wanted, feature_rows)


def _least_squares(
    train: Sequence[Rated], wanted: Sequence[Context], columns: Callable[[Sequence[Context]], Any]
) -> Floats:
    from sklearn.linear_model import LinearRegression

    line = LinearRegression().fit(columns([each.context for each in train]), _scores(train))
    return np.asarray(line.predict(columns(wanted)))


def _bag_of_words(
    train: Sequence[Rated], wanted: Sequence[Context], settings: BagSettings, progress: Progress
) -> Floats:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import Ridge

    counter = CountVectorizer(analyzer=context_words)
    counts = counter.fit_transform([each.context for each in train])
    common = np.flatnonzero(np.asarray(counts.sum(axis=0)) >= settings.least_count)
    if not len(common):
        return _average(train, wanted)
    ridge = Ridge().fit(counts[:, common], _scores(train))
    return np.asarray(ridge.predict(counter.transform(wanted)[:, common]))


def _library(kind: str) -> tuple[type, System]:
    def system(
        train: Sequence[Rated], wanted: Sequence[Context], settings: Any, progress: Progress
    ) -> Floats:
        model = CONTEXTS.kinds[kind].train(train, settings, progress)
        return np.array([each.score for each in model.assess(wanted)])

    return CONTEXTS.kinds[kind].settings, system


def _scores(examples: Sequence[Rated]) -> Floats:
    return np.array([example.score for example in examples])


SYSTEMS: dict[str, tuple[type, System]] = {
    "average": (NoSettings, _average),
    "length": (NoSettings, _length),
    "bag_of_words": (BagSettings, _bag_of_words),
    "linear": (NoSettings, _linear),
    "prompted": (Prompting, _prompted),
    **{kind: _library(kind) for kind in CONTEXTS.kinds},
}
