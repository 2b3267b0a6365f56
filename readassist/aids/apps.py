from django.apps import AppConfig


class AidsConfig(AppConfig):
    name = "readassist.aids"

    def ready(self) -> None:
        from readassist.aids.preparing import prepare_new_version
        from readassist.library.signals import version_saved

        version_saved.connect(prepare_new_version)
