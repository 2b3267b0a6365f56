from collections import Counter
from random import Random

import numpy as np
import pytest
import torch

from predictors.complexity import COMPLEXITY
from predictors.complexity.deepblue import OPERATIONS, DeepBlueSettings, varied
from predictors.complexity.deepblue_network import DeepBlue, Head
from predictors.complexity.interface import Rated, Target, rated, rescaled
from predictors.corpora.complex import read_part
from predictors.ml.reader import loss_of
from tests.predictors.made_up import span, write_complex

pytestmark = pytest.mark.slow

SENTENCE = "The angry farmers sold their [surplus grain] to a big company in the city"


def test_a_real_encoder_is_fine_tuned_saved_and_used_to_grade(run, tmp_path):
    data, out = write_complex(tmp_path / "data", rows=90), tmp_path / "model"
    options = ["--set", "epochs=2", "--set", "reach=1", "--set", "learning_rate=2e-4"]
    assert run("fit", "complexity", "deepblue", "--data", data, "--out", out, *options)[0] == 0
    targets, scores = zip(*rated(read_part(data, "words", "test")), strict=True)
    assert np.corrcoef(COMPLEXITY.load(out).scores(targets), scores)[0, 1] > 0.3
    (tmp_path / "text").write_text("Farmers sold grain.")
    assert run("grade", tmp_path / "text", "--model", out)[1] != run("grade", tmp_path / "text")[1]


def test_the_input_is_a_query_and_the_words_in_reach(tiny_bert):
    model = DeepBlue(tiny_bert, DeepBlueSettings(last_layers=2, reach=2))
    target = Target(span(f"It rained. {SENTENCE}."), "bible")
    assert model.pair(target) == ("bible surplus grain", "sold their surplus grain to a")


def test_the_head_mixes_the_last_layers_and_samples_dropout_only_in_training():
    head = Head(4, DeepBlueSettings(last_layers=2, samples=3, sample_dropout=0.5))
    layers = [torch.randn(5, 7, 4) for _ in range(4)]
    first, second, _ = head(layers)
    assert not torch.equal(first, second)
    head.eval().mix.data = torch.tensor([1.0, 3.0]).log()
    expected = head.output(0.25 * layers[2][:, 0] + 0.75 * layers[3][:, 0]).T
    assert torch.allclose(head(layers), expected, atol=1e-6)


@pytest.mark.parametrize(("name", "loss"), [("mse", 13), ("rmse", 3), ("mae", 3)])
def test_a_loss_is_the_mean_over_dropout_samples(name, loss):
    assert loss_of(name, torch.tensor([[1.0, -1.0], [5.0, -5.0]])) == pytest.approx(loss)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_an_augmentation_changes_the_context_and_keeps_the_target(operation):
    target = span(SENTENCE)
    before = Counter(target.document.text.split())
    for seed in range(30):
        text = varied(target, operation, Random(seed))
        after = Counter(text.split())
        assert "surplus grain" in text
        assert text != target.document.text
        gained_and_lost = {"replace": (1, 1), "insert": (1, 0), "swap": (0, 0), "delete": (0, 1)}
        assert (bool(after - before), bool(before - after)) == gained_and_lost[operation]
    assert varied(span("[Grain]"), operation, Random(0)) == "Grain"


def test_another_set_is_put_on_the_same_scale_by_the_words_in_both():
    targets = [Target(span(f"[{word}]")) for word in ["cat", "dog", "owl", "yak", "emu", "gnu"]]
    theirs = [Rated(target, number / 5) for number, target in enumerate(targets)]
    ours = [Rated(target, 0.2 + score / 2) for target, score in theirs[:5]]
    assert rescaled(theirs, onto=ours)[5].score == pytest.approx(0.7)
