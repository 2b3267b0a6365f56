from importlib import import_module

from django.apps import AppConfig


class RuntimeConfig(AppConfig):
    name = "readassist.runtime"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from readassist.runtime.runner import recover
        from readassist.runtime.signals import site_starting

        import_module("readassist.celery")
        site_starting.connect(recover)
