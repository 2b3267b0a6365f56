from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "readassist.operations"
    label = "backups"  # As stored databases know it.
