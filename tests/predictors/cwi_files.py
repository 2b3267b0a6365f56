"""Made-up files in the layout of CWI 2018."""

import numpy as np

from predictors.corpora.cwi import GENRES, SPLITS
from predictors.ml.logistic import sigmoid
from tests.predictors.simulated import true_logits, vocabulary


def line(sentence, target, marks=0, hit="H1", start=None):
    start = sentence.index(target) if start is None else start
    native = marks // 2
    cells = [hit, sentence, start, start + len(target), target, 10, 10, native, marks - native]
    return "\t".join(map(str, [*cells, min(marks, 1), marks / 20])) + "\n"


def write_task(folder, sentences=12, seed=0):
    """Rare words are complex. So are phrases of two words, but not those of four."""
    random = np.random.default_rng(seed)
    folder.mkdir(exist_ok=True)
    for genre in GENRES:
        for split in SPLITS:
            lines = []
            for number in range(sentences):
                words = random.choice(vocabulary(), 8, replace=False).tolist()
                marks = random.binomial(20, sigmoid(2 * true_logits(words) + 1))
                targets = [*zip(words, marks, strict=True)]
                targets += [(" ".join(words[:2]), 1), (" ".join(words[3:7]), 0)]
                sentence, hit = f"So {' '.join(words)} .", f"{genre}-{split}-{number // 2}"
                lines += [
                    line(sentence, target, count, hit, sentence.index(f" {target} ") + 1)
                    for target, count in targets
                ]
            (folder / f"{genre}_{split.title()}.tsv").write_text("".join(lines))
    return folder
