from datetime import timedelta

from celery import shared_task

from readassist.research import jobs, stored
from readassist.research.models import Export, Status
from readassist.runtime.background import Background
from readassist.runtime.locks import is_locked

writer = Background("run_exports", time_limit=timedelta(hours=2))


@shared_task
def tend_exports() -> None:
    is_writing = writer.is_running()
    jobs.fail_abandoned()
    stored.tidy()
    is_wanted = Export.objects.filter(status=Status.WAITING).exists()
    if is_wanted and not is_writing and not is_locked(jobs.LOCK):
        writer.start()
