"""Prometheus metrics. The web processes of one data folder add up their timings through files."""

import os
import shutil
from collections.abc import Iterator
from functools import cache
from time import perf_counter
from typing import Any

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse

from readassist.annotations import scoring
from readassist.annotations.models import ModelVersion
from readassist.middleware import View
from readassist.operations.backups.retention import last_backup
from readassist.operations.findings import database_size
from readassist.runtime import jobs, workers

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


def time_requests(get_response: View) -> View:
    if not settings.METRICS_TOKEN:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        start = perf_counter()
        response = get_response(request)
        view = request.resolver_match.view_name if request.resolver_match else "other"
        _timings().labels(view, response.status_code).observe(perf_counter() - start)
        return response

    return middleware


def exposition() -> bytes:
    library = _library()
    registry = library.CollectorRegistry()
    library.multiprocess.MultiProcessCollector(registry)
    registry.register(_Gauges())
    return bytes(library.generate_latest(registry))


class _Gauges:
    def collect(self) -> Iterator[Any]:
        from prometheus_client.core import GaugeMetricFamily

        def gauge(name: str, meaning: str, value: float) -> Any:
            return GaugeMetricFamily(f"readassist_{name}", meaning, value)

        def by(label: str, name: str, meaning: str, values: dict[str, int]) -> Any:
            family = GaugeMetricFamily(f"readassist_{name}", meaning, labels=[label])
            for key, value in values.items():
                family.add_metric([key], value)
            return family

        queues, backup = jobs.waiting_by_queue(), last_backup()
        running = {role: len(workers.present(role)) for role in (*queues, workers.SCHEDULER)}
        yield by("queue", "queue_depth", "Waiting jobs.", {q: queues[q].count() for q in queues})
        yield by("role", "processes", "Running workers and schedulers.", running)
        yield gauge("database_bytes", "The database's size.", database_size())
        yield gauge("disk_free_bytes", "In the data folder.", shutil.disk_usage(settings.HOME).free)
        yield gauge(
            "last_backup_timestamp_seconds", "0 for none.", backup.timestamp() if backup else 0
        )
        for active in ModelVersion.objects.defer("personal").filter(is_active=True):
            yield gauge("active_model", "Its version's number.", active.pk)
            yield gauge("unscored_texts", "By the active model.", scoring.unscored(active).count())


@cache
def _timings() -> Any:
    labels = ["view", "status"]
    return _library().Histogram(
        "readassist_request_seconds", "Time to answer.", labels, buckets=_SECONDS, registry=None
    )


@cache
def _library() -> Any:
    """It reads the variable as it is imported."""
    settings.METRICS_FOLDER.mkdir(exist_ok=True)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(settings.METRICS_FOLDER)
    import prometheus_client.multiprocess

    return prometheus_client
