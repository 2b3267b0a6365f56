from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "readassist.annotations"
    label = "scoring"  # As stored databases know it.

    def ready(self) -> None:
        from readassist.annotations.model_versions import register_shipped_model
        from readassist.runtime.signals import site_starting

        site_starting.connect(register_shipped_model)
