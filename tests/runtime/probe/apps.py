from django.apps import AppConfig

from readassist.runtime.signals import site_starting


class ProbeConfig(AppConfig):
    name = "tests.runtime.probe"

    def ready(self):
        site_starting.connect(greet)


def greet(base_url, say, **kwargs):
    from django.contrib.contenttypes.models import ContentType

    say(f"Starting {base_url} with {ContentType.objects.count()} migrated models")
