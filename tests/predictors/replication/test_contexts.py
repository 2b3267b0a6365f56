import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from predictors.replication.contexts.run import Measures
from tests.predictors.chat_server import allowed_server, completion
from tests.predictors.made_up import CLUES, write_passages

pytestmark = pytest.mark.slow

CONFIG = """folds = 3
main = "forest"
word_seen = ["forest"]
[systems]
forest = {kind = "forest", trees = 10}
average = {kind = "average"}
length = {kind = "length"}
bag = {kind = "bag_of_words"}
linear = {kind = "linear"}
"""


def rating_by_clues(question):
    count = sum(clue in question["paragraph"] for clue in CLUES)
    return completion("I cannot say." if count == 1 else f"Rating: {count + 1}")


def test_the_systems_are_compared_on_any_csv(replicate, tmp_path, request):
    server = allowed_server(request)
    server.reply = rating_by_clues
    config = CONFIG + f'asked = {{kind = "prompted", encoder = "m", endpoint = "{server.address}"}}'
    results, page = replicate("contexts", write_passages(tmp_path / "rated.csv"), config)
    unseen = results["word_unseen"]
    auc = {name: each["auc_50"]["value"] for name, each in unseen.items()}
    assert auc["average"] == auc["length"] == 0.5
    assert min(auc["forest"], auc["bag"], auc["asked"]) > 0.9
    assert unseen["length"]["main_gains"]["p"] < 0.01
    assert f"asked gave no rating for {unseen['asked']['unanswered']} passages" in page
    assert results["word_seen"]["forest"]["r2"] > 0.7
    assert next(iter(results["importance"]["families"])) in {"sentiment", "sophistication"}
    assert "Nam: BERT (not comparable)" in page


def test_length_alone_earns_nothing_among_passages_of_like_length():
    random = np.random.default_rng(0)
    lengths, words = random.integers(5, 10, size=400), np.arange(400) % 20
    ratings = lengths + random.normal(size=400)
    found = Measures(ratings, words, lengths, np.zeros(400, int)).of(lengths.astype(float))
    low, high = found["auc_80"]["interval"]
    expected = roc_auc_score(ratings > np.quantile(ratings, 0.8), lengths)
    assert low < found["auc_80"]["value"] == pytest.approx(expected)
    assert 0.85 < expected < high
    assert found["auc_like_length"]["value"] == 0.5
