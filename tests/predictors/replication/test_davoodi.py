import numpy as np
import pytest

from predictors.corpora.cwi2016 import Judged
from predictors.replication.davoodi.features import (
    MISSING,
    NAMES,
    Corpus,
    count_sounds,
    language_features,
    window_features,
)
from predictors.replication.davoodi.run import CLASSIFIERS, Data
from tests.predictors.made_up import write_cwi2016

pytestmark = pytest.mark.slow

CONFIG = 'trees = 10\n[[grid]]\nsets = ["semeval", "extended"]\nwindows = [0, 2]\n'


def test_every_classifier_runs_on_every_split_beside_the_papers_figures(replicate, tmp_path):
    data = write_cwi2016(tmp_path / "cwi2016")
    results, page = replicate("davoodi", tmp_path, CONFIG)
    assert len(results["trials"]) == 3 * 2 * 2 * len(CLASSIFIERS)
    forests = [trial["f"] for trial in results["trials"] if trial["classifier"] == "random_forest"]
    assert min(np.median(forests), results["official"]["f"]) > 0.7
    assert all(figure in page for figure in ("0.282", "0.353"))
    assert "mrc_conc" in results["missing"]
    assert (tmp_path / "out/windows.png").read_bytes().startswith(b"\x89PNG")
    (data / "norms").mkdir()
    (data / "norms/m.csv").write_text("WORD,FAM,CONC,IMAG,MEANC,MEANP,AOA\nthe,6,2,,,,0\n")
    results, _ = replicate("davoodi", data, "trees = 2\n[[grid]]\nwindows = [0]\nsets = ['psycho']")
    assert results["missing"] == list(MISSING)


def test_the_papers_28_features_are_built_or_listed_as_missing():
    assert len({*NAMES, *MISSING}) == 28


def test_a_window_stops_at_the_ends_of_its_sentence():
    corpus = Corpus.of([Judged(("a", "b", "c"), 2, (0,)), Judged(("d", "b", "c"), 0, (0,))])
    base = np.arange(6.0)[:, None] * 10
    assert window_features(base, corpus.windows(2)).tolist() == [
        [0, 10, 20, -1, -1],
        [-1, -1, 30, 40, 50],
    ]
    first, second = corpus.ngrams(2)
    assert first[1] == second[3]
    assert len({*first, *second}) == 6


def test_no_row_meets_its_own_label_or_a_test_rows_in_the_language_models():
    random = np.random.default_rng(0)
    ngrams, labels = random.integers(20, size=(60, 3)), random.random(60) < 0.5
    folds, test = np.arange(60) % 5, np.arange(60) >= 45
    before = language_features(ngrams, labels, folds, test)
    assert np.array_equal(language_features(ngrams, labels ^ test, folds, test), before)
    after = language_features(ngrams, labels ^ (folds == 0), folds, test)
    assert np.array_equal(after[folds == 0], before[folds == 0])
    assert not np.array_equal(after, before)


def test_only_the_papers_split_shares_sentences():
    rows = [Judged((str(number // 10), "x"), 0, (0,)) for number in range(200)]
    for split, shares in {"paper": True, "sentence": False}.items():
        test = Data(rows, 0, {}).test_rows(split)
        sides = [{rows[at].words for at in np.flatnonzero(side)} for side in (test, ~test)]
        assert (test.mean(), bool(sides[0] & sides[1])) == (0.2, shares)


@pytest.mark.parametrize(
    ("word", "counts"), [("the", (2, 1)), ("knight", (3, 1)), ("make", (3, 1)), ("happy", (4, 2))]
)
def test_sounds_are_counted_from_the_spelling(word, counts):
    assert count_sounds(word) == counts
