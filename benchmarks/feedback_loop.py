"""A simulation: does a model that is retrained on highlighted clicks learn to agree with itself?

python -m benchmarks.feedback_loop DATA, where DATA holds wikinews/. In each round every learner
reads an article, and `words` is retrained on the whole log and chooses the next highlights. The
arms share their learners, articles and random draws.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.simulated_learners import (
    Person,
    click_chances,
    people,
    true_difficulty,
    unknown_words,
)
from benchmarks.wikinews import read_articles
from predictors.arrays import Flags
from predictors.corpora.dlu import IGNORED, Record
from predictors.lookup import LookupModel, load_model, score_records, train_model
from predictors.ml.metrics import Ranking
from predictors.text import Document, analyse
from readassist.reading.highlights import candidates_in, eligible_tokens, shown_tokens

ARMS = ("no_highlights", "exposure_handling", "naive")
ROUNDS = 10
LEARNERS = 48
TEST_ARTICLES = 30
TESTS_A_LEARNER = 6
HIGHLIGHT_FACTOR = 3


class World:
    def __init__(self, documents: Sequence[Document], seed: int) -> None:
        random = np.random.default_rng(seed)
        self.seed, self.documents = seed, documents
        self.difficulty = true_difficulty(documents)
        self.people = people(LEARNERS, seed)
        tested, read = np.split(random.permutation(len(documents)), [TEST_ARTICLES])
        self.reads = [random.permutation(read)[:ROUNDS] for _ in self.people]
        self.tests = [
            (person, text)
            for person in self.people
            for text in random.permutation(tested)[:TESTS_A_LEARNER]
        ]

    def unread(self, person: Person, text: int, order: int) -> Record:
        document = self.documents[text]
        tokens = tuple(token.text for token in document.tokens)
        labels = tuple(0 if token.content else IGNORED for token in document.tokens)
        who = (person.name, str(text), order, person.l1, person.level, None)
        return Record(*who, tokens, labels, {}, document)

    def play_round(self, arm: str, model: LookupModel, log: list[Record], order: int) -> None:
        pairs = [(p, texts[order]) for p, texts in zip(self.people, self.reads, strict=True)]
        opened = [self.unread(person, text, order) for person, text in pairs]
        random = np.random.default_rng([self.seed, order])
        scored = score_records(model, opened, history=log)
        for (person, text), record, scores in zip(pairs, opened, scored, strict=True):
            document = self.documents[text]
            eligible = eligible_tokens(candidates_in(document), scores, model.threshold)
            shown, extra = _expose(arm, eligible, seed=f"{person.name}:{text}")
            chances = click_chances(self.unknown(person, text), document)
            chances[shown] *= HIGHLIGHT_FACTOR
            labels = np.where(random.random(len(chances)) < chances, 1, record.labels)
            log.append(replace(record, labels=tuple(labels.tolist()), extra=extra))

    def unknown(self, person: Person, text: int) -> Flags:
        return unknown_words(person, self.documents[text], self.difficulty[text])

    def measure(self, model: LookupModel, log: list[Record]) -> dict[str, float]:
        """On articles that nobody read, over the words that could be highlighted."""
        records = [self.unread(person, text, ROUNDS) for person, text in self.tests]
        rows = []
        for (person, text), scores in zip(
            self.tests, score_records(model, records, log), strict=True
        ):
            document, unknown = self.documents[text], self.unknown(person, text)
            candidates = candidates_in(document)
            rows.append(
                np.stack([unknown, scores, click_chances(unknown, document)])[:, candidates.tokens]
            )
        unknown, scores, chances = np.hstack(rows)
        return {
            "auc": round(100 * (Ranking(unknown == 1, scores).auc() or 0), 2),
            "predicted_over_true_clicks": round(scores.sum() / chances.sum(), 2),
            "highlight_offset": round(model.personal.highlight_offset, 2),
        }


def _expose(arm: str, eligible: list[int], seed: str) -> tuple[list[int], dict[str, list[int]]]:
    """The highlights shown, and what the log says of them. The naive arm logs nothing."""
    if arm != "exposure_handling":
        return (eligible if arm == "naive" else []), {}
    shown = shown_tokens(eligible, seed)
    return shown, {"highlighted": shown, "withheld": sorted(set(eligible) - set(shown))}


def run(world: World, arm: str) -> Iterator[dict[str, float]]:
    model = load_model("frequency")
    log: list[Record] = []
    for order in range(ROUNDS):
        world.play_round(arm, model, log, order)
        model = train_model("words", log)
        yield {"round": order + 1, **world.measure(model, log)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--arm", choices=ARMS, action="append", help="default: all three")
    arguments = parser.parse_args()
    world = World([analyse(text) for text in read_articles(arguments.data)], arguments.seed)
    for arm in arguments.arm or ARMS:
        for result in run(world, arm):
            print(json.dumps({"simulation": arm, **result}), flush=True)


if __name__ == "__main__":
    main()
