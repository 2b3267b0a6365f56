import time

from django.core.management import BaseCommand, CommandError
from django.db import connection

from predictors.errors import InputError
from readassist.runtime.locks import advisory_lock
from readassist.runtime.queue import enqueue
from readassist.runtime.workers import worker_running
from tests.runtime.probe import tasks


class Command(BaseCommand):
    def add_arguments(self, parser):
        parser.add_argument("action")
        parser.add_argument("argument", nargs="?")

    def handle(self, action, argument, **options):
        getattr(self, action)(argument)

    def sql(self, statement):
        with connection.cursor() as cursor:
            cursor.execute(statement)
            print(*(cursor.fetchone() if cursor.description else ()))

    def hold(self, seconds):
        with advisory_lock("probe", wait=False) as got:
            tasks.note(f"holding {got}")
            time.sleep(float(seconds))

    def send(self, count):
        for number in range(int(count)):
            enqueue(tasks.note, f"sent {number}")

    def train(self, seconds):
        enqueue(tasks.train, seconds)

    def running(self, queue):
        print(worker_running(queue))

    def fail(self, kind):
        raise {"input": InputError, "command": CommandError}[kind]("Line 3 is wrong.")
