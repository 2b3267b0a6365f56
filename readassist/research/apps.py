from django.apps import AppConfig


class ResearchConfig(AppConfig):
    name = "readassist.research"

    def ready(self) -> None:
        from readassist.accounts.signals import consent_narrowed
        from readassist.annotations.scoring import also_served
        from readassist.reading import seams
        from readassist.research import exports, studies
        from readassist.research.models import Enrolment
        from readassist.training.snapshot import own_ids

        consent_narrowed.connect(exports.withdraw_exports_of)
        seams.policies["study"] = seams.Policy(studies.study_of, studies.terms_in)
        also_served.append(studies.models_in_use)
        own_ids.append(lambda: Enrolment.objects.values("alias"))
