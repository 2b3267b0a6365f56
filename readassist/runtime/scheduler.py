"""Periodic tasks that do not pile up while a worker is busy or down."""

from typing import Any

from celery import current_app
from celery.beat import PersistentScheduler, ScheduleEntry, Service
from django.conf import settings

from readassist.runtime import database, presence
from readassist.runtime.queue import depth


def run_scheduler() -> None:
    """The times of the last runs are kept, so a night's task that was missed runs on starting."""
    database.disconnect()
    current_app.loader.import_default_modules()
    presence.show(presence.SCHEDULER)
    path = str(settings.HOME / "schedule")
    Service(current_app, Scheduler.max_interval, path, Scheduler).start()


class Scheduler(PersistentScheduler):
    """Sends an entry again only when its queue has been seen empty since the last time."""

    max_interval = 30

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._queue_of_waiting_entry: dict[str, str] = {}
        super().__init__(*args, **kwargs)

    def tick(self, *args: Any, **kwargs: Any) -> Any:
        waiting = self._queue_of_waiting_entry
        drained = {queue for queue in set(waiting.values()) if depth(queue) == 0}
        self._queue_of_waiting_entry = {e: q for e, q in waiting.items() if q not in drained}
        return super().tick(*args, **kwargs)

    def apply_entry(self, entry: ScheduleEntry, producer: Any = None) -> None:
        if entry.name in self._queue_of_waiting_entry:
            return
        self._queue_of_waiting_entry[entry.name] = self._queue_of(entry)
        super().apply_entry(entry)

    @property
    def producer(self) -> None:
        """Celery would keep one connection, and wait on it for as long as the broker is down."""

    def _queue_of(self, entry: ScheduleEntry) -> str:
        task = self.app.tasks.get(entry.task)
        queue = entry.options.get("queue") or getattr(task, "queue", None)
        return str(queue or self.app.conf.task_default_queue)
