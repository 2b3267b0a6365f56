"""Django's command line, with the database there for the commands that need it."""

import sys
import textwrap
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from functools import partial
from ipaddress import ip_address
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
from readassist.runtime import database, network

# `serve` starts the database itself, once it knows that it can run.
NO_DATABASE = {
    "check_dictionary",
    "collectstatic",
    "compilemessages",
    "diffsettings",
    "fetch_encoder",
    "findstatic",
    "makemessages",
    "serve",
    "startapp",
}
# These see the schema as it is.
NO_MIGRATION = {
    "backup",
    "check",
    "dbshell",
    "makemigrations",
    "restore",
    "showmigrations",
    "sqlmigrate",
}
NOT_FOR_US = "createsuperuser"


def run(arguments: list[str]) -> None:
    try:
        settings.INSTALLED_APPS  # noqa: B018 - Django would hide this behind "Unknown command".
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    Utility(["readassist", *arguments]).execute()


class Utility(ManagementUtility):
    def fetch_command(self, subcommand: str) -> BaseCommand:
        if subcommand == NOT_FOR_US:
            sys.exit("Error: Until the site has an administrator, `serve` prints a link for one.")
        command = super().fetch_command(subcommand)
        # `execute` runs after the arguments are parsed, so --help and typos start nothing.
        command.execute = partial(_execute, subcommand, command.execute)  # type: ignore[method-assign]
        return command

    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only)
        apps = dict(sorted(get_commands().items()))
        apps.pop(NOT_FOR_US, None)
        ours = {
            name: load_command_class(app, name).help.partition("\n")[0]
            for name, app in apps.items()
            if app.startswith("readassist.")
        }
        order = sorted(ours, key=lambda name: (name != "serve", ours[name].startswith("Part of")))
        width = max(map(len, ours)) + 1
        return "\n".join(
            [
                "usage: readassist COMMAND [--help]\n",
                *(f"  {name:<{width}} {ours[name]}" for name in order),
                "\nDjango's commands:",
                textwrap.indent(textwrap.fill(", ".join(n for n in apps if n not in ours)), "  "),
            ]
        )


def _execute(name: str, execute: Callable[..., Any], /, *args: Any, **options: Any) -> Any:
    try:
        if name in NO_DATABASE:
            return execute(*args, **options)
        with database.available():
            if name == "migrate":
                with database.migrating():
                    return execute(*args, **options)
            if name not in NO_MIGRATION:
                database.bring_up_to_date()
            return execute(*args, **options)
    except (CommandError, InputError) as error:
        if options.get("traceback"):
            raise
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(getattr(error, "returncode", 1))


def add_listening(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        type=_host,
        default=network.DEFAULT_LISTEN_HOST,
        metavar="ADDRESS",
        help="the IP address to listen on; default: %(default)s",
    )
    parser.add_argument(
        "--port",
        type=_port,
        default=network.DEFAULT_LISTEN_PORT,
        metavar="N",
        help="default: %(default)s",
    )


def say(line: str) -> None:
    print(line, flush=True)


def _host(text: str) -> str:
    try:
        return str(ip_address(text))
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not an IP address, such as 0.0.0.0") from None


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise ArgumentTypeError(f"{text!r} is not a number from 1 to 65535")
    return int(text)
