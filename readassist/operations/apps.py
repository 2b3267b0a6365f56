from collections.abc import Callable

from django.apps import AppConfig

from readassist.runtime.signals import before_migration, site_starting


class OperationsConfig(AppConfig):
    name = "readassist.operations"
    label = "backups"  # As stored databases know it.

    def ready(self) -> None:
        before_migration.connect(back_up_first)
        site_starting.connect(tidy_at_start)


def back_up_first(**_: object) -> None:
    from readassist.operations.backups.making import back_up_before_migration

    back_up_before_migration()


def tidy_at_start(say: Callable[[str], object], **_: object) -> None:
    """Drop expired backups, which a machine without a worker also has from its migrations."""
    from readassist.operations.backups import retention

    if retention.are_on():
        try:
            retention.drop_expired()
        except OSError as error:
            say(f"Cannot drop old backups from {retention.folder()}: {error.strerror}.")
