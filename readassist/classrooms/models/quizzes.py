from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from readassist.accounts.models import User
from readassist.classrooms.models.assignments import Assignment
from readassist.classrooms.models.classes import Classroom, Member

GAP = "___"


class QuizQuerySet(models.QuerySet["Quiz"]):
    def waiting(self) -> "QuizQuerySet":
        return self.filter(is_drafted=False)

    def set_for(self, pupil: User) -> "QuizQuerySet":
        """Pick those that are open, or that the pupil has begun or taken. `is_taken` says which."""
        begun = Sitting.objects.filter(quiz=OuterRef("pk"), member__pupil=pupil)
        taken = Submission.objects.filter(quiz=OuterRef("pk"), member__pupil=pupil)
        own = self.filter(classroom__in=Member.objects.studying(pupil).values("classroom"))
        is_theirs = Q(is_open=True) | Q(is_taken=True) | Exists(begun)
        return own.annotate(is_taken=Exists(taken)).filter(is_theirs)


class Quiz(models.Model):
    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="quizzes")
    # Null for one on the class's latest texts.
    assignment = models.ForeignKey(Assignment, models.SET_NULL, null=True, related_name="quizzes")
    title = models.CharField(max_length=300)
    # Whether the worker has written its questions.
    is_drafted = models.BooleanField(default=False)
    is_open = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = QuizQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "quizzes"

    def __str__(self) -> str:
        return self.title


class Question(models.Model):
    quiz = models.ForeignKey(Quiz, models.CASCADE, related_name="questions")
    # With `GAP` once.
    sentence = models.TextField()
    answer = models.TextField()
    distractors = ArrayField(models.TextField())
    # The word of an assignment that it tests, and where its sentence is from.
    word = models.TextField(blank=True)
    credit = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.sentence

    @property
    def before(self) -> str:
        return self.sentence.partition(GAP)[0]

    @property
    def after(self) -> str:
        return self.sentence.partition(GAP)[2]

    @property
    def options(self) -> list[str]:
        """In alphabetical order, which says nothing of the answer."""
        return sorted([self.answer, *self.distractors], key=str.casefold)


class Sitting(models.Model):
    """A pupil has a test open, so closing it does not keep them from handing it in."""

    quiz = models.ForeignKey(Quiz, models.CASCADE, related_name="sittings", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="sittings")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["quiz", "member"], name="begun_once")]

    def __str__(self) -> str:
        return f"sitting of test {self.quiz_id}"


class Submission(models.Model):
    """A pupil's one go at a test. Its questions do not change from then on."""

    quiz = models.ForeignKey(Quiz, models.CASCADE, related_name="submissions", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="submissions")
    # One for each question, and empty where it was left out.
    chosen = ArrayField(models.TextField())
    right = models.PositiveSmallIntegerField()
    asked = models.PositiveSmallIntegerField()
    # Handed in after the test was closed.
    is_late = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["quiz", "member"], name="taken_once")]

    def __str__(self) -> str:
        return f"{self.right} of {self.asked}"
