import subprocess
import time

from tests.runtime.probing import ProbeSite, eventually
from tests.support.site import command


def test_periodic_tasks_do_not_pile_up_and_resume_with_the_worker():
    site = ProbeSite(PROBE_TICKS="five a second")

    def waiting():
        return int(site.probe("sql", "SELECT count(*) FROM pgmq.q_short"))

    started = [subprocess.Popen(command("scheduler"), env=site.env)]
    try:
        assert eventually(waiting)
        time.sleep(1)
        assert waiting() == 1
        started.append(subprocess.Popen(command("worker", "short"), env=site.env))
        assert eventually(lambda: site.notes().count("tick") >= 3)
    finally:
        for process in started:
            process.terminate()
            process.wait()
