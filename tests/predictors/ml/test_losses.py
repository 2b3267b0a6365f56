import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.ml.fine_tuning import loss_for_step, roc_star, weighted_bce
from predictors.ml.settings import Tuning

pytestmark = pytest.mark.slow

SCORES = st.lists(st.floats(0, 1) | st.sampled_from([0, 0.25, 0.5, 1]), min_size=1, max_size=8)
GAMMAS = st.floats(0.01, 1) | st.just(0.25)
quick = settings(max_examples=60, derandomize=True, deadline=None)


def tensor(values):
    return torch.tensor(values, dtype=torch.float64, requires_grad=True)


def brute_force(passes, clicks, gamma):
    """The paper's formula, pair by pair."""
    pairs = [(x - y + gamma) ** 2 if x + gamma > y else 0 * x * y for x in passes for y in clicks]
    return sum(pairs) / len(pairs)


def assert_same_gradient(loss, expected, inputs):
    gradients = (torch.autograd.grad(each, inputs, retain_graph=True) for each in (loss, expected))
    torch.testing.assert_close(*gradients, atol=1e-12, rtol=0)


@quick
@given(SCORES, SCORES, SCORES, SCORES, GAMMAS)
def test_roc_star_equals_the_sum_over_pairs(passes, clicks, old_passes, old_clicks, gamma):
    scores, old_passes, old_clicks = map(tensor, (passes + clicks, old_passes, old_clicks))
    clicked = torch.arange(len(scores)) >= len(passes)
    penalties = roc_star(scores, clicked, old_passes.detach(), old_clicks.detach(), gamma)
    loss = penalties[~clicked].mean() + penalties[clicked].mean()
    expected = brute_force(scores[~clicked], old_clicks, gamma)
    expected = expected + brute_force(old_passes, scores[clicked], gamma)
    assert loss.item() == pytest.approx(expected.item(), abs=1e-12)
    assert_same_gradient(loss, expected, scores)


@quick
@given(SCORES, SCORES, GAMMAS)
def test_with_a_fresh_memory_the_batches_add_up_to_the_papers_gradient(passes, clicks, gamma):
    logits = tensor([6 * each - 3 for each in passes + clicks])
    labels, scores = (torch.arange(len(logits)) >= len(passes)).double(), logits.sigmoid()
    chosen = Tuning(loss="roc_star", gamma=gamma)
    loss = loss_for_step(chosen, labels, scores.detach(), np.random.default_rng(0))
    in_batches = loss(logits[::2], labels[::2]) + loss(logits[1::2], labels[1::2])
    expected = brute_force(scores[labels == 0], scores[labels == 1], gamma)
    assert_same_gradient(in_batches, expected, logits)


def test_a_step_samples_the_memory_and_skips_what_was_never_scored():
    labels, memory = torch.tensor([0.0, 1, 1, 1]), torch.tensor([torch.nan, 0.1, 0.3, torch.nan])
    chosen, random = Tuning(loss="roc_star", gamma=0.5, sample_size=1), np.random.default_rng(0)
    losses = (loss_for_step(chosen, labels, memory, random) for _ in range(20))
    values = {round(loss(torch.zeros(1), torch.zeros(1)).item(), 4) for loss in losses}
    assert values == {0.81, 0.49}


def test_weighted_bce_is_the_papers_formula():
    logits, labels = tensor([-2.0, 0.5, 3.0]), torch.tensor([1.0, 0.0, 1.0]).double()
    chance = logits.sigmoid()
    expected = -(7 * labels * chance.log() + (1 - labels) * (1 - chance).log()).sum()
    torch.testing.assert_close(weighted_bce(logits, labels, 7), expected)
