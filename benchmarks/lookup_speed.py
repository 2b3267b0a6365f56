"""Time the two steps of a prediction on real articles: python -m benchmarks.lookup_speed DATA"""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from benchmarks.wikinews import read_articles
from predictors.learner.ability import Learner
from predictors.learner.personal import HISTORY_LENGTH, Observation, lemma_keys
from predictors.lookup import LookupModel, load_model
from predictors.ml.logistic import sigmoid
from predictors.text import Document, analyse

ARTICLE_TOKENS = 700  # about 600 words


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def time_logits(model: LookupModel, documents: Sequence[Document]) -> None:
    first, *rest = documents
    print(
        f"first article, loading the word lists: {cpu_seconds(lambda: model.logits([first])):.1f} s"
    )
    tokens = sum(len(document.tokens) for document in rest)
    for words in ("new to the process", "seen before"):
        seconds = cpu_seconds(lambda: [model.logits([document]) for document in rest])
        print(f"{len(rest)} articles one by one, words {words}: {tokens / seconds:,.0f} tokens/s")


def simulated_readings(model: LookupModel, documents: Sequence[Document]) -> list[Observation]:
    """The articles cut into equal lengths, and clicked on as the model expects."""
    logits = np.concatenate(model.logits(documents))
    lemmas = np.concatenate([lemma_keys(document) for document in documents])
    content = np.array([token.content for document in documents for token in document.tokens])
    clicks = np.random.default_rng(0).random(len(logits)) < sigmoid(logits)
    labels = np.where(content, clicks, -100).astype(np.int8)
    cuts = (slice(n * ARTICLE_TOKENS, (n + 1) * ARTICLE_TOKENS) for n in range(HISTORY_LENGTH + 1))
    return [Observation(logits[cut], labels[cut], lemmas[cut], logits[cut] > -2) for cut in cuts]


def time_personal_step(model: LookupModel, documents: Sequence[Document]) -> None:
    *history, current = simulated_readings(model, documents)
    learner = Learner("es", "B1", None)

    def step() -> None:
        model.personal.probabilities(current.logits, current.lemmas, learner, history)

    median = statistics.median(cpu_seconds(step) for _ in range(300))
    print(
        f"personal step, {len(history)} readings of {ARTICLE_TOKENS} tokens: {1000 * median:.2f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wikinews/")
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    documents = [analyse(text) for text in read_articles(arguments.data)]
    model = load_model(arguments.model)
    print("CPU time")
    time_logits(model, documents)
    time_personal_step(model, documents)


if __name__ == "__main__":
    main()
