import json
from pathlib import Path

import pytest
import wordfreq

from predictors.corpora.dlu import read_records
from predictors.evaluation.report import summarise
from predictors.lookup import DEFAULT_FOLDER, load_model
from predictors.lookup.features import feature_names
from predictors.ml.logistic import sigmoid
from predictors.text import analyse, analyse_tokens

pytestmark = pytest.mark.slow

DEV = Path(__file__).parents[4] / "shared" / "data" / "learner-judgements" / "dev.jsonl"


def test_the_shipped_trees_were_built_from_todays_features():
    assert json.loads((DEFAULT_FOLDER / "trees.json").read_text())["features"] == feature_names()


def test_default_puts_hard_words_above_easy_ones_names_and_numbers():
    document = analyse(
        "On Monday, Anna Kowalczyk said that 4,721 people didn't like the draconian curfew "
        "(see https://example.org/qzx)."
    )
    [logits] = load_model("default").logits([document])
    hardest = {document.tokens[index].text for index in logits.argsort()[-2:]}
    assert hardest == {"draconian", "curfew"}


def test_frequency_is_the_papers_formula():
    words = ["The", "curbed", "well-known", "café", "xqzzyk", "1994", ","]
    [logits] = load_model("frequency").logits([analyse_tokens(words)])
    expected = [1 - wordfreq.zipf_frequency(word, "en") / 10 for word in words]
    assert sigmoid(logits) == pytest.approx(expected, abs=1e-6)


@pytest.mark.skipif(not DEV.exists(), reason="../shared/data/learner-judgements is absent")
def test_default_meets_its_targets_on_dev():
    overall = summarise(load_model("default"), list(read_records(DEV)))["bands"]["All"]
    assert overall["auc"] >= 0.92
    assert overall["adaptive_f2"] >= 0.51
    assert overall["calibration_error"] < 0.01
