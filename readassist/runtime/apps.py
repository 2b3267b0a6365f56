from importlib import import_module

from django.apps import AppConfig


class RuntimeConfig(AppConfig):
    name = "readassist.runtime"

    def ready(self) -> None:
        import_module("readassist.celery")
