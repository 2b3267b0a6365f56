from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from readassist.accounts.models import User


class Command(BaseCommand):
    help = "Take someone out of research, as when a guardian asks and no teacher is left to ask."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    @transaction.atomic
    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = User.objects.named(username).first()
        if user is None:
            raise CommandError(f"Nobody is called {username!r}.")
        user.answer_research_notice(False)
        user.record_guardians_answer(False, teacher=None)
        self.stdout.write(f"{user.username} takes no part in research now.")
