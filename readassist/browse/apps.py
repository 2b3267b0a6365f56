from django.apps import AppConfig


class BrowseConfig(AppConfig):
    name = "readassist.browse"
    label = "shelf"  # As stored databases know it.
