"""Settings for the data folder, the database, the queue and logging. Importing writes nothing."""

import os
import re
from importlib.util import find_spec
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import SimpleLazyObject

from readassist.runtime import home


def _bucket_at(url: str) -> dict[str, Any]:
    """Return the settings of an S3 storage. boto3 reads the rest from its `AWS_` variables."""
    if not (parts := re.fullmatch(r"s3://([\w.-]+)(?:/([\w./-]*))?", url)):
        raise ImproperlyConfigured("READASSIST_STORAGE_URL must look like s3://BUCKET/PREFIX.")
    if not (find_spec("storages") and find_spec("boto3")):
        raise ImproperlyConfigured("READASSIST_STORAGE_URL needs ReadAssist's `s3` extra.")
    options = {
        "bucket_name": parts[1],
        "location": (parts[2] or "").strip("/"),
        "max_memory_size": 2**23,  # A larger file is read through the disk.
    }
    return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}


HOME = home.locate()
_key = os.environ.get("READASSIST_SECRET_KEY", "")
if 0 < len(_key) < 50:
    raise ImproperlyConfigured("READASSIST_SECRET_KEY must have 50 or more random characters.")
SECRET_KEY = _key or SimpleLazyObject(lambda: home.secret_key(HOME))
DEBUG = False

_encoder = os.environ.get("READASSIST_ENCODER", "").lower() or "on"
if _encoder not in {"on", "off"}:
    raise ImproperlyConfigured("READASSIST_ENCODER must be on or off.")
AIDS_USE_ENCODER = _encoder == "on"

_glosses = os.environ.get("READASSIST_GLOSSES_URL") or (
    "https://raw.githubusercontent.com/omwn/omw-data/"
    "f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt"
)
GLOSSES_URL = "" if _glosses.lower() == "off" else _glosses

_wikinews = os.environ.get("READASSIST_WIKINEWS_URL") or (
    "https://dumps.wikimedia.org/enwikinews/latest/enwikinews-latest-pages-articles.xml.bz2"
)
WIKINEWS_URL = "" if _wikinews.lower() == "off" else _wikinews

PRIVATE_HOSTS = os.environ.get("READASSIST_PRIVATE_HOSTS", "").lower().replace(",", " ").split()
CONTACT = " ".join(os.environ.get("READASSIST_CONTACT", "").split())
if not CONTACT.isascii():
    raise ImproperlyConfigured("READASSIST_CONTACT must be an email or web address in ASCII.")

_age = os.environ.get("READASSIST_AGE_OF_CONSENT")
if _age and _age not in map(str, range(13, 22)):
    raise ImproperlyConfigured("READASSIST_AGE_OF_CONSENT must be a whole number from 13 to 21.")
# None leaves it to what the site has stored.
AGE_OF_CONSENT = int(_age) if _age else None

# Threads in a web process. Each may hold one pooled connection, as may each of a worker's jobs.
WEB_THREADS = 4

_database_url = os.environ.get("DATABASE_URL")
EMBEDDED_POSTGRES = not _database_url
_database: dict[str, Any]
if not _database_url:
    _database = {
        "HOST": str(home.socket_folder(HOME)),
        "PORT": 5432,
        "NAME": "postgres",
        "USER": "readassist",
    }
elif _database_url.startswith(("postgres://", "postgresql://")):
    _database = environ.Env.db_url_config(_database_url)
else:
    raise ImproperlyConfigured("DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/NAME.")

DATABASES = {
    "default": {
        **_database,
        "ENGINE": "readassist.runtime.backend",
        "OPTIONS": {
            "connect_timeout": 5,
            # Planning a page's queries takes longer than running them, so prepare those that recur.
            "server_side_binding": True,
            "prepare_threshold": 2,
            **_database.get("OPTIONS", {}),
            # The pool's pauses between attempts double; giving up early keeps them short.
            "pool": {"min_size": 1, "max_size": 20, "timeout": 3, "reconnect_timeout": 1},
        },
    }
}

_broker_url = os.environ.get("BROKER_URL")
QUEUE_IN_POSTGRES = not _broker_url
CELERY_BROKER_URL = _broker_url or "pgmq://site-database"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"max_retries": 0}
if not _broker_url:
    # This transport connects wherever DATABASES says; the URL only names it in the log.
    CELERY_BROKER_TRANSPORT = "readassist.runtime.transport:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS |= {
        "use_notify": True,
        "wait_time_seconds": 0,
        # A killed worker's message comes back after this.
        "visibility_timeout": 60,
    }
elif _broker_url.startswith(("redis://", "rediss://", "redis+socket://")):
    CELERY_BROKER_TRANSPORT_OPTIONS |= {
        "socket_connect_timeout": 1,
        "socket_timeout": 2,
        # On Redis any worker puts back any overdue task, so this must outlast a training.
        "visibility_timeout": 24 * 60 * 60,
    }
else:
    raise ImproperlyConfigured("BROKER_URL must look like redis://HOST:PORT/NUMBER.")
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_DEFAULT_QUEUE = "short"
CELERY_TASK_QUEUES = {
    name: {"exchange": name, "routing_key": name} for name in ("short", "training")
}
CELERY_TASK_ROUTES = {"readassist.runtime.queue.wake_training": {"queue": "training"}}
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_REDIRECT_STDOUTS = False

STATIC_URL = "/static/"
STATIC_ROOT = HOME / "static"
MEDIA_ROOT = HOME / "files"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"file_permissions_mode": 0o600, "directory_permissions_mode": 0o700},
    },
    "staticfiles": {"BACKEND": "readassist.runtime.static.Storage"},
}
STORAGE_URL = os.environ.get("READASSIST_STORAGE_URL", "")
if STORAGE_URL:
    STORAGES["default"] = _bucket_at(STORAGE_URL)

METRICS_TOKEN = os.environ.get("READASSIST_METRICS_TOKEN", "")
METRICS_FOLDER = HOME / "metrics"
if 0 < len(METRICS_TOKEN) < 20:
    raise ImproperlyConfigured("READASSIST_METRICS_TOKEN must have 20 or more random characters.")

_log = os.environ.get("READASSIST_LOG", "").lower() or "plain"
if _log not in {"plain", "json"}:
    raise ImproperlyConfigured("READASSIST_LOG must be plain or json.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"chosen": {"()": f"readassist.runtime.logs.{_log.capitalize()}"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "chosen"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Below ERROR, Django logs the address of every refused request.
        "django": {"handlers": [], "level": "ERROR"},
        # The pool warns of each attempt to reconnect; the failure reaches its caller anyway.
        "psycopg.pool": {"level": "ERROR"},
        # A worker warns with three tracebacks when its broker restarts, and errs if it stays down.
        "celery": {"level": "ERROR"},
    },
}
