"""The `readassist` command: Django's commands, with the database there when they need it."""

import os
import signal
import sys
import textwrap
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import (
    BaseCommand,
    CommandError,
    ManagementUtility,
    get_commands,
    load_command_class,
)

from predictors.errors import InputError
from readassist.runtime import processes

# `serve` starts the database itself, once it knows that it can run.
NO_DATABASE = {"collectstatic", "diffsettings", "findstatic", "serve", "startapp"}
# These are about the schema, so they see it as it is.
NO_MIGRATION = {"check", "dbshell", "makemigrations", "migrate", "showmigrations", "sqlmigrate"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "readassist.settings")
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:  # As by nohup.
            signal.signal(number, _interrupt)
    try:
        processes.follow_parent()
        _check_settings()
        Utility(["readassist", *sys.argv[1:]]).execute()
    except KeyboardInterrupt:
        sys.exit(130)


class Utility(ManagementUtility):
    def fetch_command(self, subcommand: str) -> BaseCommand:
        command = super().fetch_command(subcommand)
        # `execute` runs after the arguments are parsed, so --help and typos start nothing.
        command.execute = partial(_execute, subcommand, command.execute)  # type: ignore[method-assign]
        return command

    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only)
        apps = dict(sorted(get_commands().items()))
        ours = {
            name: load_command_class(app, name).help.partition("\n")[0]
            for name, app in apps.items()
            if app.startswith("readassist.")
        }
        order = sorted(ours, key=lambda name: (name != "serve", ours[name].startswith("Part of")))
        return "\n".join(
            [
                "usage: readassist COMMAND [--help]\n",
                *(f"  {name:<18} {ours[name]}" for name in order),
                "\nDjango's commands:",
                textwrap.indent(textwrap.fill(", ".join(n for n in apps if n not in ours)), "  "),
            ]
        )


def _execute(name: str, execute: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    from readassist.runtime import database  # Needs the settings.

    try:
        if name in NO_DATABASE:
            return execute(*args, **options)
        with database.available():
            if name not in NO_MIGRATION:
                database.bring_up_to_date()
            return execute(*args, **options)
    except (CommandError, InputError) as error:
        if options.get("traceback"):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(getattr(error, "returncode", 1))


def _check_settings() -> None:
    """Django would hide a bad setting behind "Unknown command"."""
    try:
        settings.INSTALLED_APPS  # noqa: B018
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Unwind as for Ctrl-C. A second signal must not cut the cleaning up short."""
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda *_: None)
    raise KeyboardInterrupt
