from django.apps import AppConfig


class TrainingConfig(AppConfig):
    name = "readassist.training"

    def ready(self) -> None:
        from readassist.runtime.signals import site_starting
        from readassist.training.factsheets import describe_built_in

        site_starting.connect(describe_built_in)
