from django.apps import AppConfig


class LibraryConfig(AppConfig):
    name = "readassist.library"

    def ready(self) -> None:
        from readassist.library.importers.plain import add_samples
        from readassist.runtime.signals import site_starting

        site_starting.connect(add_samples)
