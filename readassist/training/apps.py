from django.apps import AppConfig


class TrainingConfig(AppConfig):
    name = "readassist.training"

    def ready(self) -> None:
        from readassist.runtime.signals import site_starting
        from readassist.training.factsheets import describe_built_in
        from readassist.training.jobs import fail_abandoned

        site_starting.connect(fail_abandoned)
        site_starting.connect(describe_built_in)
