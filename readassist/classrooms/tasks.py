from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from readassist.classrooms import intake
from readassist.classrooms.models import Intake, Quiz
from readassist.classrooms.quizzes import drafting

# A text that is never saved is kept this long.
KEPT_FOR = timedelta(days=1)


@shared_task
def serve_teachers() -> None:
    while intake.advance_next() or drafting.draft_next():
        pass
    Intake.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()


def a_teacher_is_waiting() -> bool:
    return Intake.objects.waiting().exists() or Quiz.objects.waiting().exists()
