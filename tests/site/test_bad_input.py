"""Nothing that a person can send is a server error."""

import pytest
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from predictors.errors import InputError
from readassist.dictionary import glosses
from readassist.runtime.models import Counter
from tests.site.test_access import routes
from tests.support.classes import Teacher
from tests.support.fuzzing import PARSERS, PIECES, fuzz


@pytest.mark.parametrize("name", PARSERS)
def test_a_parser_gives_text_that_can_be_stored_or_its_own_refusal(name):
    fuzz(name, examples=40)


def test_glosses_with_a_nul_character_are_refused():
    with pytest.raises(InputError, match="line 1 is not text"):
        glosses.parse("02084071-n\tspa:lemma\tper\0ro\n", "file")


def test_a_bad_or_huge_id_in_any_address_is_refused(learner):
    head = Teacher()
    head.user.role = "administrator"
    head.user.save()
    for name, keys in routes():
        for key in keys:
            bad = [0, 2**31, 2**63, 10**400]
            if name in {"join", "accept-invitation"}:
                bad += ["a\0", "ß²", "a%"]
            for value in bad:
                values = dict.fromkeys(keys, 1) | {key: value}
                if "classroom_id" in keys and key != "classroom_id":
                    values["classroom_id"] = head.classroom.pk
                Counter.objects.all().delete()  # Or the wrong join codes would add up.
                address = reverse(name, kwargs=values)
                answers = {head.client.generic(how, address).status_code for how in ("GET", "POST")}
                assert answers <= {302, 404, 405}, address
    assert head.client.get(f"/articles/{'9' * 5000}/").status_code == 404


_VALUES = st.sampled_from([piece for piece in PIECES if piece != "\ud800"]) | st.integers(-2, 120)


@settings(
    max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    path=st.sampled_from(["lookup", "known", "not-known", "seen", "highlights", "finish"]),
    changes=st.dictionaries(
        st.sampled_from(["id", "highlights", "start", "end", "paragraphs"]), _VALUES, max_size=2
    ),
)
def test_a_posted_event_is_saved_or_refused_with_a_cause(reader, path, changes):
    before = reader.reading.events.count()
    response = reader.post(path, **{"start": 3, "paragraphs": "0 1"} | changes)
    saved = reader.reading.events.count() - before
    if response.status_code == 400:
        assert (saved, response.text[-1]) == (0, ".")
    else:
        assert response.status_code < 400
        assert saved == 1 or path == "finish"
