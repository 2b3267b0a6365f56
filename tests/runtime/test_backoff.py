from hypothesis import given, settings
from hypothesis import strategies as st

from readassist.runtime.serving import LONGEST_PAUSE_SECONDS, Backoff


def pause_after_failure(backoff, now):
    backoff.failed(now)
    return next(half / 2 for half in range(1000) if backoff.is_over(now + half / 2))


def test_pauses_double_while_failures_repeat_and_end_after_a_steady_run():
    backoff, now, pauses = Backoff(), 0, []
    for _ in range(9):
        pauses.append(pause_after_failure(backoff, now))
        now += pauses[-1] + 1
    assert pauses == [0, 0.5, 1, 2, 4, 8, 16, 30, 30]
    assert pause_after_failure(backoff, now + 3600) == 0


@settings(derandomize=True)
@given(st.lists(st.integers(0, 200)))
def test_it_never_gives_up(lifetimes):
    backoff, now = Backoff(), 0
    for lifetime in lifetimes:
        pause = pause_after_failure(backoff, now)
        assert pause <= LONGEST_PAUSE_SECONDS
        now += pause + lifetime
