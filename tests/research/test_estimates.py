"""How often a study's 95% intervals hold the truth."""

import numpy as np
import pytest

from readassist.research.studies import difference, mean_of


@pytest.mark.parametrize("learners", [5, 10, 30, 100])
@pytest.mark.parametrize("finishing", [0.03, 0.5, 0.8, 0.9, 0.97])
def test_intervals_hold_when_nearly_all_learners_have_one_value(learners, finishing):
    random = np.random.default_rng(1)

    def arm(share):
        return (100.0 * (random.random(learners) < share)).tolist()

    means = [mean_of(arm(finishing)) for _ in range(400)]
    gaps = [difference(arm(finishing), arm(0.99)) for _ in range(400)]
    assert np.mean([each.low <= 100 * finishing <= each.high for each in means]) >= 0.92
    assert np.mean([each.low <= 100 * finishing - 99 <= each.high for each in gaps]) >= 0.92


def test_ten_learners_who_all_finished_do_not_prove_that_everyone_will():
    value, low, high = mean_of([100.0] * 10)
    assert (value, high) == (100, 100) and 60 < low < 75
