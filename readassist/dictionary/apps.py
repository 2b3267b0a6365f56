from collections.abc import Callable

from django.apps import AppConfig

from readassist.runtime.signals import site_starting


class DictionaryConfig(AppConfig):
    name = "readassist.dictionary"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        site_starting.connect(load_at_start)


def load_at_start(say: Callable[[str], object], **_: object) -> None:
    from readassist.dictionary.loading import load_dictionary

    if load_dictionary():
        say("Loaded the dictionary.")
