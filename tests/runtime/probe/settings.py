"""A site with nothing but the runtime and a few probes, which starts quickly."""

import os

from readassist.runtime.settings import *  # noqa: F403

INSTALLED_APPS = [
    "django.contrib.contenttypes",
    "django.contrib.staticfiles",
    "readassist.runtime",
    "tests.runtime.probe",
]
MIDDLEWARE = ["whitenoise.middleware.WhiteNoiseMiddleware"]
ROOT_URLCONF = "tests.runtime.probe.urls"
CELERY_TASK_ROUTES = {"tests.runtime.probe.tasks.train": {"queue": "training"}}
if os.environ.get("PROBE_TICKS"):
    CELERY_BEAT_SCHEDULE = {
        "tick": {"task": "tests.runtime.probe.tasks.note", "schedule": 0.2, "args": ["tick"]}
    }
