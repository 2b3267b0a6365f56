"""The site's settings, on a data folder of this test run's own and with no real broker."""

import os
import tempfile
import uuid

for name in list(os.environ):
    if name.startswith("READASSIST_") or name in (
        "DATABASE_URL",
        "BROKER_URL",
        "CELERY_BROKER_URL",
    ):
        del os.environ[name]
os.environ["READASSIST_HOME"] = f"{tempfile.gettempdir()}/readassist-tests-{uuid.uuid4().hex}"

from readassist.settings import *  # noqa: E402, F403
from readassist.settings import DATABASES, STORAGES  # noqa: E402

TEMPORARY_HOME = True
SECRET_KEY = "only for tests"
GLOSSES_URL = ""
WIKINEWS_URL = ""
QUEUE_IN_POSTGRES = False
CELERY_BROKER_URL = "memory://"
CELERY_BROKER_TRANSPORT = "memory"
DATABASES["default"]["OPTIONS"]["options"] = "-c synchronous_commit=off"
DATABASES["default"]["OPTIONS"]["pool"]["max_size"] = 20
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT = None
