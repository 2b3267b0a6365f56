from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction
from django.urls import reverse

from readassist.accounts import codes
from readassist.accounts.models import TEACHING_ROLES, Level, Role, User
from readassist.classrooms.simulation import remove_simulated, simulate
from readassist.dictionary.loading import load_dictionary
from readassist.library.importers.plain import add_samples


class Command(BaseCommand):
    help = "Build a simulated class with six weeks of reading, in the place of any earlier one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--teacher", metavar="USERNAME", help="default: a new, simulated one")
        choice.add_argument("--remove", action="store_true", help="delete all that is simulated")

    def handle(self, *args: Any, teacher: str | None, remove: bool, **options: Any) -> None:
        if remove:
            self.stdout.write(f"Simulated classes removed: {remove_simulated()}")
            return
        user = _real_teacher(teacher) if teacher else None
        load_dictionary()
        add_samples(say=self.stdout.write)
        password = codes.new_code().lower()
        with transaction.atomic():
            remove_simulated()
            user = user or _simulated_teacher(password)
            classroom = simulate(user)
        self.stdout.write("The simulated class is ready. None of it reaches training or exports.")
        self.stdout.write(f"With the site running, open {reverse('class', args=[classroom.pk])}")
        self.stdout.write(f"User name: {user.username}")
        if not teacher:
            self.stdout.write(f"Password: {password}")


def _real_teacher(username: str) -> User:
    teachers = User.objects.named(username).filter(role__in=TEACHING_ROLES, is_simulated=False)
    if (teacher := teachers.first()) is None:
        raise CommandError(f"No teacher or administrator is called {username!r}.")
    return teacher


def _simulated_teacher(password: str) -> User:
    name = "demo-teacher"
    while User.objects.named(name).exists():
        name += "2"
    user = User(
        username=name, role=Role.TEACHER, cefr_self=Level.C2, under_16=False, is_simulated=True
    )
    user.set_password(password)
    user.save()
    return user
