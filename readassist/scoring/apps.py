from django.apps import AppConfig


class ScoringConfig(AppConfig):
    name = "readassist.scoring"

    def ready(self) -> None:
        from readassist.library.signals import version_saved
        from readassist.runtime.signals import site_starting
        from readassist.scoring import receivers

        version_saved.connect(receivers.score_new_version)
        site_starting.connect(receivers.register_shipped_model)
