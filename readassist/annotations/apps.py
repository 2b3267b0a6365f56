from django.apps import AppConfig


class AnnotationsConfig(AppConfig):
    name = "readassist.annotations"
    label = "scoring"  # As stored databases know it.
