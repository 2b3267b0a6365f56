"""Made-up files in the layouts of CompLex, CWI 2016 and rated passages, with something to learn."""

import csv
from random import Random

from predictors.lexicon.frequency import zipf
from predictors.text.analysis import analyse_around
from tests.predictors.simulated import vocabulary

CLUES = ["storm", "hunger", "prison", "disease", "weapon"]
FILLERS = ["thing", "stuff", "time", "place", "way", "part"]


def span(marked):
    """The part of a text that is in [brackets]."""
    start, end = marked.index("["), marked.index("]") - 1
    return analyse_around(marked.replace("[", "").replace("]", ""), start, end)


def write_complex(folder, rows=120, scored_test=True):
    """The rarer a target's words, the more complex it is."""
    random = Random(0)
    folder.mkdir(exist_ok=True)
    for name, size in {"single": 1, "multi": 2}.items():
        for split, count in {"train": rows, "test": rows // 3}.items():
            lines = ["id\tcorpus\tsentence\ttoken\tcomplexity"]
            for number in range(count):
                words = random.sample(list(vocabulary()), size)
                score = round(min(max(0.9 - min(map(zipf, words)) / 7, 0), 1), 3)
                given = score if scored_test or split == "train" else ""
                token = " ".join(words)
                lines.append(
                    f'{split}{number}\tbible\t"See the {token}, he said.\t{token}\t{given}'
                )
            (folder / f"lcp_{name}_{split}.tsv").write_text("\n".join(lines) + "\n")
    return folder


def write_cwi2016(folder, sentences=60):
    """A rare word is complex for most people."""
    random = Random(0)
    folder.mkdir(exist_ok=True)
    files = {"training": [], "training_allannotations": [], "testing_annotated": []}
    for number in range(sentences):
        words = random.sample(list(vocabulary()), 6)
        for place, word in enumerate(words):
            marks = [int(zipf(word) < 3.5 and random.random() < 0.9) for _ in range(4)]
            start = f"{' '.join(words)} .\t{word}\t{place}\t"
            if number % 2:
                files["testing_annotated"].append(f"{start}{marks[0]}\n")
            else:
                files["training"].append(f"{start}{max(marks)}\n")
                files["training_allannotations"].append(start + "\t".join(map(str, marks)) + "\n")
    for name, lines in files.items():
        (folder / f"cwi_{name}.txt").write_text("".join(lines))
    return folder


def write_passages(path, words=10, each=12):
    """All are of one length. The more clues a passage has, the higher its rating."""
    random = Random(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["word", "passage", "rating"])
        for word in random.sample([w for w in vocabulary() if zipf(w) < 3.5], words):
            for _ in range(each):
                count = random.randint(0, 3)
                a, b, c = random.sample(CLUES, count) + random.sample(FILLERS, 3 - count)
                rating = round(count + random.gauss(0, 0.2), 2)
                writer.writerow([word, f"The {a}, the {b} and the {c} made a {word}.", rating])
    return path
