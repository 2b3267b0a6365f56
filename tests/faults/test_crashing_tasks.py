from readassist.runtime.crashes import TRIES_OF_A_TASK
from tests.runtime.probing import ProbeSite, eventually


def test_a_task_that_always_crashes_is_set_aside_and_others_go_on():
    with ProbeSite() as site:
        site.get("/send/crash/error")
        assert eventually(lambda: "ValueError" in site.output)
        assert "what a learner wrote" not in site.output

        for _ in range(TRIES_OF_A_TASK + 2):
            site.get("/send/crash/signal")
        site.get("/send/note/afterwards")
        assert eventually(lambda: "afterwards" in site.notes(), 150)
        assert site.notes().count("crash by signal") == TRIES_OF_A_TASK
        assert "tried only once an hour" in site.output
