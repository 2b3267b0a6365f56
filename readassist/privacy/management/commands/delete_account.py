from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from readassist.accounts.models import User
from readassist.privacy.erasure import classes_that_would_go, erase


class Command(BaseCommand):
    help = "Delete someone's account and all their data, as when a guardian asks for that."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--yes", action="store_true", help="needed, since it cannot be undone")

    def handle(self, *args: Any, username: str, yes: bool, **options: Any) -> None:
        user = User.objects.named(username).first()
        if user is None:
            raise CommandError(f"Nobody is called {username!r}.")
        readings, classes = user.readings.count(), classes_that_would_go(user).count()
        what = (
            f"{user.username}, with {readings} readings and {classes} classes that only they teach"
        )
        if not yes:
            raise CommandError(f"This would delete {what}. Add --yes to go on.")
        erase(user)
        self.stdout.write(f"Deleted {what}.")
