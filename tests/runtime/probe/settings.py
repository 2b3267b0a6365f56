"""A site with nothing but the runtime and a few probes, which starts quickly."""

from readassist.runtime.settings import *  # noqa: F403

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.staticfiles",
    "readassist.runtime",
    "tests.runtime.probe",
]
MIDDLEWARE = ["whitenoise.middleware.WhiteNoiseMiddleware"]
ROOT_URLCONF = "tests.runtime.probe.urls"
CELERY_TASK_ROUTES |= {  # noqa: F405
    "tests.runtime.probe.tasks.train": {"queue": "training"}
}
JOB_MODULES = ["tests.runtime.probe.jobs"]
STEPS_BEFORE_MIGRATING = []
STEPS_ON_STARTING = ["tests.runtime.probe.jobs.greet"]
