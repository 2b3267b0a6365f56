"""The site's settings. Those that depend on the machine come from `readassist.runtime.settings`."""

from pathlib import Path

from celery.schedules import crontab
from django.conf import global_settings
from django.utils.translation import to_locale

from readassist.runtime.network import *  # noqa: F403
from readassist.runtime.settings import *  # noqa: F403

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout keeps them beside it.
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.staticfiles",
    "django_htmx",
    "readassist.runtime",
    "readassist.limits",
    "readassist.dictionary",
    "readassist.library",
    "readassist.scoring",
    "readassist.aids",
    "readassist.placement",
    "readassist.reading",
    "readassist.vocabulary",
    "readassist.shelf",
    "readassist.summaries",
    "readassist.progress",
    "readassist.gathering",
    "readassist.training",
    "readassist.classrooms",
    "readassist.research",
    "readassist.privacy",
    "readassist.backups",
    "readassist.operations",
    # Last, so that the administrator's link is the last thing that start-up prints.
    "readassist.accounts",
]

MIDDLEWARE = [
    "readassist.middleware.server_timing",
    "readassist.operations.metrics.time_requests",
    "readassist.middleware.probes_by_any_name",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "readassist.middleware.private_pages",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "readassist.limits.middleware.LimitsMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "readassist.accounts.middleware.UserMiddleware",
    "readassist.accounts.middleware.SignInRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "readassist.accounts.middleware.SubmitOnceMiddleware",
]

# The most that a request may hold, apart from a file for a view that takes one.
DATA_UPLOAD_MAX_MEMORY_SIZE = 5 * 2**19
DATA_UPLOAD_MAX_NUMBER_FILES = 1

ROOT_URLCONF = "readassist.urls"
STATICFILES_DIRS = [_ASSETS / "static"]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "readassist.accounts.context.age_of_consent",
            ],
        },
    }
]

AUTH_USER_MODEL = "accounts.User"
SESSION_ENGINE = "readassist.accounts.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_HASHERS = ["readassist.accounts.hashers.Argon2Hasher"]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "home"

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LANGUAGE_CODE = "en-gb"
LOCALE_PATHS = [_PACKAGE / "locale"]
# Only those with a translation, or Django's own messages would come in a second language.
LANGUAGES = [
    (code, name)
    for code, name in global_settings.LANGUAGES
    if code == LANGUAGE_CODE
    or (LOCALE_PATHS[0] / to_locale(code) / "LC_MESSAGES/django.mo").exists()
]
USE_I18N = len(LANGUAGES) > 1  # Looking for translations slows every click.
TIME_ZONE = "UTC"

CELERY_TASK_ROUTES = {"readassist.training.tasks.train": {"queue": "training"}}
CELERY_BEAT_SCHEDULE = {
    "score-missing": {"task": "readassist.scoring.tasks.score_missing", "schedule": 60},
    "prepare-aids": {"task": "readassist.aids.tasks.prepare_pending", "schedule": 5},
    "fetch-glosses": {"task": "readassist.dictionary.tasks.fetch_glosses", "schedule": 15},
    "add-pasted": {"task": "readassist.shelf.tasks.add_pasted", "schedule": 15},
    "serve-teachers": {"task": "readassist.classrooms.tasks.serve_teachers", "schedule": 15},
    "tend-exports": {"task": "readassist.research.tasks.tend_exports", "schedule": 15},
    "review-summaries": {"task": "readassist.summaries.tasks.review_waiting", "schedule": 15},
    "gather": {"task": "readassist.gathering.tasks.gather", "schedule": 15},
    "resend-jobs": {"task": "readassist.training.tasks.resend_waiting", "schedule": 60},
    "retrain-nightly": {
        "task": "readassist.training.tasks.retrain_if_due",
        "schedule": crontab(hour=2, minute=30),
    },
    "clear-counters": {"task": "readassist.limits.tasks.clear_expired_counters", "schedule": 600},
    "clear-sessions": {
        "task": "readassist.accounts.tasks.clear_expired_sessions",
        "schedule": crontab(hour=2, minute=0),
    },
}
