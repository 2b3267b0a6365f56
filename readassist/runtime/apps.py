from importlib import import_module

from django.apps import AppConfig


class RuntimeConfig(AppConfig):
    name = "readassist.runtime"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:

        import_module("readassist.celery")
