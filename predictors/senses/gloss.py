"""The `gloss` model: sense counts, weighed with a frozen encoder's match of sentence and gloss."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from predictors import wordnet
from predictors.arrays import Flags, Floats, Integers, unit
from predictors.errors import InputError
from predictors.files import write_json
from predictors.ml import SMALL_ENCODER, Kind, Progress, needing_torch
from predictors.senses.interface import Answered, Meaning, Question
from predictors.text import Document, Span
from predictors.text.document import sentences_of
from predictors.wordnet.network import OBJECT_FRAMES

if TYPE_CHECKING:
    from predictors.senses.vectors import Vectors

_FROM_THE_DICTIONARY = ("share", "share_by_count", "rank", "synonyms", "breaks_frame")
# A meaning's vector, and the context's that it is compared with.
_LIKENESSES = (
    ("gloss", "word"),
    ("gloss", "word_bag"),
    ("with_examples", "word"),
    ("with_examples", "passage"),
    ("word", "middle"),
    ("bag", "near_bag"),
    ("related_bag", "word_bag"),
    ("related_bag", "passage_bag"),
    ("related_bag", "sentences_bag"),
)
NAMES = (*_FROM_THE_DICTIONARY, *(f"{meaning}~{context}" for meaning, context in _LIKENESSES))

_LONGEST_SENTENCE = 96
_NEAR_WORDS = 3
# A sentence this far off counts about a third.
_FADING = 3
_OBJECT_OPENERS = "the a an his her their its my our your him them it me us this these some"
_CLAUSE_ENDERS = ". , ; and in on at from with into for by of"
# WordNet's verb frames that allow each next word.
_FRAMES_BEFORE = {
    "that": frozenset({26, 34}),
    "to": frozenset({4, 12, 22, 27, 28, 32}),
    **dict.fromkeys(_OBJECT_OPENERS.split(), OBJECT_FRAMES | {6, 7}),
}
_WITHOUT_OBJECT = frozenset({1, 2, 3, 4, 13, 22, 23})
if TYPE_CHECKING:
    from predictors.senses.vectors import Vectors
_FILE = "weights.json"
_PENALTY = 10.0
# Later meanings are so seldom right that weighing them costs time and gains nothing.
_MOST_MEANINGS = 10


def evidence(vectors: "Vectors", questions: Sequence[Question]) -> list[Floats]:
    """Build a table for each question, with a row for each meaning."""
    tables: list[Floats] = [np.zeros((len(each.meanings), len(NAMES))) for each in questions]
    by_document = defaultdict(list)
    for index, question in enumerate(questions):
        if len(question.meanings) > 1:
            by_document[id(question.span.document)].append(index)
    for indices in by_document.values():
        asked = [questions[index] for index in indices]
        for index, likenesses in zip(indices, _likenesses(vectors, asked), strict=True):
            tables[index] = np.hstack([_from_the_dictionary(questions[index]), likenesses])
    return tables


def _from_the_dictionary(question: Question) -> Floats:
    uses = np.array([meaning.uses for meaning in question.meanings])
    share = np.log((uses + 1) / (uses + 1).sum())
    facts = [(np.log(len(each.words)), breaks_frame(question, each)) for each in question.meanings]
    return np.column_stack([share, share * np.log1p(uses.sum()), np.log1p(range(len(uses))), facts])


def _likenesses(vectors: "Vectors", questions: Sequence[Question]) -> Iterator[Floats]:
    from predictors.senses.vectors import Portrait

    contexts = list(_contexts(vectors, questions))
    # A text seldom uses one word in two senses, so all of a lemma's sentences speak for each use.
    pooled: dict[str, Floats] = defaultdict(lambda: np.zeros(1))
    for question, context in zip(questions, contexts, strict=True):
        pooled[question.lemma] = pooled[question.lemma] + unit(context["sentence_bag"])
    entries = list(dict.fromkeys((each.lemma, each.meanings) for each in questions))
    painted = vectors.portraits([(lemma, each) for lemma, meanings in entries for each in meanings])
    ends = np.cumsum([len(meanings) for _, meanings in entries])
    portraits = dict(zip(entries, np.split(painted, ends[:-1]), strict=True))
    fields = [Portrait._fields.index(field) for field, _ in _LIKENESSES]
    for question, context in zip(questions, contexts, strict=True):
        context["sentences_bag"] = pooled[question.lemma]
        theirs = unit(np.array([context[name] for _, name in _LIKENESSES]))
        yield np.einsum("mld,ld->ml", portraits[question[1:]][:, fields], theirs)


def _contexts(vectors: "Vectors", questions: Sequence[Question]) -> Iterator[dict[str, Floats]]:
    tokens = questions[0].span.document.tokens
    sentences = list(_sentences(questions[0].span.document))
    by_text = vectors.read(sentence.text for sentence in sentences)
    read = [by_text[sentence.text] for sentence in sentences]
    wholes = np.array([each.whole() for each in read])
    bags = np.array([vectors.bag(each.pieces.ids) for each in read])
    starts = [sentence.start for sentence in sentences]
    for span, _, _ in questions:
        number = int(np.searchsorted(starts, span.start, side="right")) - 1
        here, (offset, _) = read[number], sentences[number].characters
        place = [character - offset for character in span.characters]
        first, last = max(span.start - _NEAR_WORDS, 0), min(span.end + _NEAR_WORDS, len(tokens)) - 1
        near = here.pieces.covering(max(tokens[first].start - offset, 0), tokens[last].end - offset)
        own = vectors.bag(here.pieces.ids[here.pieces.covering(*place)])
        nearness = np.exp(-np.abs(np.arange(len(read), dtype=np.float32) - number) / _FADING)
        middle, top = here.part(*place)
        yield {
            "word": top,
            "middle": middle,
            "passage": nearness @ wholes,
            "word_bag": own,
            "near_bag": vectors.bag(here.pieces.ids[near]) - own,
            "sentence_bag": bags[number] - own,
            "passage_bag": nearness @ bags - own,
        }


def _sentences(document: Document) -> Iterator[Span]:
    """One that never ends is cut up."""
    for sentence in sentences_of(document):
        for first in range(sentence.start, sentence.end, _LONGEST_SENTENCE):
            yield Span(document, first, min(first + _LONGEST_SENTENCE, sentence.end))


def breaks_frame(question: Question, meaning: Meaning) -> bool:
    """Tell whether the next word rules out a verb's sense, as an object rules out `to sleep`."""
    if not meaning.synset.endswith("v"):
        return False
    after = question.span.document.tokens[question.span.end : question.span.end + 1]
    following = after[0].text.lower() if after else "."
    allowed = _FRAMES_BEFORE.get(following)
    could_be_passive = question.span.tokens[0].text.endswith(("ed", "en"))
    if following in _CLAUSE_ENDERS.split() and not could_be_passive:
        allowed = _WITHOUT_OBJECT
    return allowed is not None and allowed.isdisjoint(wordnet.synset(meaning.synset).frames)


@dataclass(frozen=True)
class GlossSettings:
    encoder: str = SMALL_ENCODER


@dataclass(frozen=True)
class GlossModel:
    encoder: str
    vectors: "Vectors"
    weights: Floats

    def chances(self, questions: Sequence[Question]) -> list[Floats]:
        found = [np.zeros(len(question.meanings)) for question in questions]
        for chances, rows in zip(found, _evidence(self.vectors, questions), strict=True):
            logits = rows @ self.weights
            odds = np.exp(logits - logits.max())
            chances[: len(odds)] = odds / odds.sum()
        return list(found)

    def write(self, folder: Path) -> None:
        weights = dict(zip(NAMES, self.weights.round(4).tolist(), strict=True))
        write_json(folder / _FILE, {"encoder": self.encoder, "weights": weights})


def fit_weights(rows: Floats, right: Flags, starts: Integers) -> Floats:
    """Fit a softmax over each question's rows, which begin at `starts`. Any right row will do."""
    from scipy.optimize import minimize

    sizes = np.diff([*starts, len(rows)])
    question = np.repeat(np.arange(len(starts)), sizes)
    centred = rows - (np.add.reduceat(rows, starts) / sizes[:, None])[question]
    spread = centred.std(axis=0).clip(1e-3)
    design = centred / spread

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(design @ weights)
        total, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        pulls = odds / total[question] - odds * right / good[question]
        misfit = np.log(total / good).sum() + _PENALTY * weights @ weights / 2
        return misfit, design.T @ pulls + _PENALTY * weights

    found: Floats = minimize(loss, np.zeros(len(spread)), jac=True, method="L-BFGS-B").x / spread
    return found


def _evidence(vectors: "Vectors", questions: Sequence[Question]) -> list[Floats]:
    return evidence(vectors, [q._replace(meanings=q.meanings[:_MOST_MEANINGS]) for q in questions])


def _vectors(encoder: str) -> "Vectors":
    with needing_torch("gloss", instead="light"):
        from predictors.senses.vectors import Vectors
    return Vectors(encoder)


def _train(examples: Sequence[Answered], settings: GlossSettings, progress: Progress) -> GlossModel:
    progress(f"Reading the sentences and glosses of {len(examples):,} words")
    vectors = _vectors(settings.encoder)
    questions, answers = zip(*examples, strict=True)
    usable = [
        (rows, np.isin(range(len(rows)), list(right)))
        for rows, right in zip(_evidence(vectors, questions), answers, strict=True)
        if min(right, default=len(rows)) < len(rows)
    ]
    if not usable:
        raise InputError("No right answer is among the ten commonest senses of its word.")
    tables, flags = zip(*usable, strict=True)
    starts = np.cumsum([0, *map(len, tables[:-1])])
    weights = fit_weights(np.vstack(tables), np.concatenate(flags), starts)
    return GlossModel(settings.encoder, vectors, weights)


def _read(folder: Path) -> GlossModel:
    fields = json.loads((folder / _FILE).read_bytes())
    weights = np.array([fields["weights"][name] for name in NAMES], dtype=float)
    return GlossModel(fields["encoder"], _vectors(fields["encoder"]), weights)


KIND = Kind.of(GlossSettings, _train, _read)
