from django.apps import AppConfig


class ReadingConfig(AppConfig):
    name = "readassist.reading"

    def ready(self) -> None:
        from readassist.reading.evidence import rebuild_uncounted
        from readassist.runtime.signals import site_starting

        site_starting.connect(rebuild_uncounted)
