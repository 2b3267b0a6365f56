from dataclasses import dataclass
from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from predictors.corpora.dlu import CEFR_LEVELS, IGNORED, Record
from predictors.errors import InputError
from predictors.learner.ability import Learner
from predictors.learner.cohorts import Cohort, Cohorts
from predictors.learner.personal import HISTORY_LENGTH
from predictors.lookup.examples import cohorts_of
from predictors.ml.settings import make_settings

COHORTS = Cohorts(levels=("A", "B"), languages=("es", "pt"), rates=(0.0, 0.02, 0.1))
LEVELS = st.sampled_from([None, *CEFR_LEVELS])


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([None, "es", "pt-BR", "zh"]), LEVELS, LEVELS, st.none() | st.floats(0, 1))
def test_everyone_is_served_by_their_nearest_stored_cohort(l1, own, estimated, rate):
    cohort = COHORTS.of(Learner(l1, own, estimated), rate)
    stored = COHORTS.stored()[COHORTS.number(cohort)]
    assert stored[:2] == cohort[:2]
    assert (stored.lookup_rate is None) == (rate is None)
    if rate is not None:
        assert all(abs(stored.lookup_rate - rate) <= abs(other - rate) for other in COHORTS.rates)


def test_what_a_model_does_not_read_is_unknown():
    assert COHORTS.of(Learner("pt-BR", "C1", "B2"), 0.5) == Cohort("B", "pt", 0.5)
    assert COHORTS.of(Learner("zh", "C1", None)) == Cohort() == COHORTS.stored()[0]
    assert Cohorts().stored() == [Cohorts().of(Learner("es", "B1", None), 0.5)]


def test_the_rate_comes_from_all_earlier_readings_and_no_others():
    labels = [(1, 1, IGNORED)] + [(0, 0, IGNORED)] * (2 * HISTORY_LENGTH - 1) + [(1, 1, 1)]
    records = [
        Record("u", f"d{order}", order, None, None, None, ("a", "b", "c"), own)
        for order, own in enumerate(labels)
    ]
    first, second, *_, last = (each.lookup_rate for each in cohorts_of(records, COHORTS))
    assert (first, second, last) == (None, 1.0, 1 / (2 * HISTORY_LENGTH))


@dataclass(frozen=True)
class Example:
    epochs: int = 1
    rate: float = 0.5
    fused: bool = False
    loss: Literal["bce", "roc_star"] = "bce"


def test_settings_come_as_text_or_as_values():
    as_text = {"epochs": "3", "rate": "1e-4", "fused": "True", "loss": "ROC_star"}
    as_values = {"epochs": 3, "rate": 1e-4, "fused": True, "loss": "roc_star"}
    assert (
        make_settings(Example, as_text) == make_settings(Example, as_values) == Example(**as_values)
    )


@pytest.mark.parametrize(
    "change", [{"epochs": 1.5}, {"rate": "nan"}, {"fused": "2"}, {"loss": "l2"}, {"epoch": 1}]
)
def test_a_bad_setting_is_named(change):
    with pytest.raises(InputError, match=next(iter(change))):
        make_settings(Example, change)
