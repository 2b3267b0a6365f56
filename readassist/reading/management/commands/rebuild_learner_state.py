from typing import Any

from django.core.management.base import BaseCommand

from readassist.reading import evidence, seams
from readassist.reading.models import Reading


class Command(BaseCommand):
    help = "Rebuild what the site knows of each learner by replaying the log."

    def handle(self, *args: Any, **options: Any) -> None:
        reading_ids = list(Reading.objects.order_by("version").values_list("pk", flat=True))
        for reading_id in reading_ids:
            evidence.refresh(reading_id)
        seams.rebuilding.send(Reading)
        self.stdout.write(f"{len(reading_ids)} readings replayed")
