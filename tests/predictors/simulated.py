"""Simulated learners, who look up rare words more often and differ in ability."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import wordfreq

from predictors.corpora.dlu import IGNORED, Record
from predictors.ml.logistic import sigmoid
from predictors.text import Document, Token

LEVEL_EFFECTS = {"A2": 1.0, "B1": 0.4, "B2": -0.2, "C1": -0.9}


@cache
def vocabulary():
    words = [
        word for word in wordfreq.top_n_list("en", 40_000) if word.isascii() and word.isalpha()
    ]
    ranks = np.unique(np.geomspace(100, len(words) - 1, 3000).astype(int))
    return [words[rank] for rank in ranks]


def document_of(words):
    """Without the tagger: every word but "the" is a noun and its own lemma."""
    tokens, start = [], 0
    for word in words:
        pos = "DET" if word == "the" else "NOUN"
        tokens.append(Token(word, word, pos, 0, 0, start, start + len(word)))
        start += len(word) + 1
    return Document(" ".join(words), tuple(tokens))


def true_logits(words):
    return np.array([-2.0 - 1.5 * (wordfreq.zipf_frequency(word, "en") - 3.5) for word in words])


def simulate(learners=24, readings=4, texts=20, length=60, seed=0, marks=None, boost=0.0):
    """`marks(word)` makes a word eligible for a highlight, which adds `boost` to its logit."""
    random = np.random.default_rng(seed)
    words = vocabulary()
    library = [
        ("the", *(words[index] for index in random.choice(len(words), length, replace=False)))
        for _ in range(texts)
    ]
    records = []
    for learner in range(learners):
        level = list(LEVEL_EFFECTS)[learner % len(LEVEL_EFFECTS)]
        height = LEVEL_EFFECTS[level] + random.normal(0, 0.8)
        for order, text in enumerate(random.permutation(texts)[:readings]):
            tokens = library[text]
            eligible = np.array([bool(marks and marks(word)) for word in tokens])
            shown = eligible & (random.random(len(tokens)) >= 0.2)
            chance = sigmoid(true_logits(tokens) + height + boost * shown)
            labels = (IGNORED, *(random.random(len(tokens)) < chance)[1:].astype(int).tolist())
            extra = {
                "highlighted": np.flatnonzero(shown).tolist(),
                "withheld": np.flatnonzero(eligible & ~shown).tolist(),
            }
            who = (f"u{seed}-{learner}", f"d{seed}-{text}", order, "es", level, None)
            records.append(Record(*who, tokens, labels, extra, document_of(tokens)))
    return records


def relabelled(record, label):
    return replace(record, labels=(label,) * len(record.tokens))


def write_records(path, records):
    path.write_text("".join(json.dumps(record.to_json()) + "\n" for record in records))
    return path
