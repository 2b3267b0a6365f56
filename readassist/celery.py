"""The Celery application. The runtime app imports it, which binds every `@shared_task` to it."""

import os

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "readassist.settings")

app = Celery("readassist", task_cls="readassist.runtime.crashes:GuardedTask")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Celery's current app is per thread, and the web server's threads send tasks too.
app.set_default()


@signals.setup_logging.connect
def keep_site_logging(**_: object) -> None:
    """Keep Celery from setting up logging, which it skips when this signal has a receiver."""
