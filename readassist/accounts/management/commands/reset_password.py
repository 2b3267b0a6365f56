from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from readassist.accounts import codes
from readassist.accounts.models import User


class Command(BaseCommand):
    help = "Give someone a new password and recovery code, and sign them out everywhere."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = User.objects.named(username).first()
        if user is None:
            raise CommandError(f"Nobody is called {username!r}.")
        password = codes.new_code().lower()
        recovery_code = user.reset_password(password)
        self.stdout.write(f"New password for {user.username}: {password}")
        self.stdout.write(f"New recovery code: {recovery_code}")
