"""Simulated learners who read the sample articles, for tests that need something to learn."""

import json
import random

import numpy as np
from wordfreq import zipf_frequency

from predictors.text import analyse
from readassist.library.importers.plain import FOLDER

ABILITIES = {"A2": 4.3, "B1": 3.7, "B2": 3.1, "C1": 2.5}


def looks_up(token, level, draw):
    """Learners look up words that are rare for their level, and leave names alone."""
    gap = ABILITIES[level] - zipf_frequency(token.lemma, "en")
    return not token.is_name and draw.random() < 1 / (1 + np.exp(-2.5 * gap))


def simulated_records(learners, readings_each=3):
    draw = random.Random(0)
    passages = [
        analyse(paragraph)
        for path in sorted(FOLDER.glob("*.txt"))
        for paragraph in path.read_text(encoding="utf-8").split("\n\n")[1:]
    ]
    for learner in range(learners):
        level = draw.choice(list(ABILITIES))
        for order, number in enumerate(draw.sample(range(len(passages)), readings_each)):
            tokens = passages[number].tokens
            yield {
                "user_id": f"simulated-{learner}",
                "doc_id": str(number),
                "order": order,
                "l1": None,
                "cefr_self": level,
                "cefr_estimated": None,
                "tokens": [token.text for token in tokens],
                "labels": [int(looks_up(t, level, draw)) if t.content else -100 for t in tokens],
            }


def write_simulated(path, learners):
    lines = (json.dumps(record) + "\n" for record in simulated_records(learners))
    path.write_text("".join(lines))
    return path
