"""How a class did in its tests."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from readassist.classrooms.models import Assignment, Question, Quiz, Submission


class QuestionRow(NamedTuple):
    question: Question
    right: int
    takers: int
    commonest_mistake: str

    @property
    def share(self) -> float | None:
        return self.right / self.takers if self.takers else None


class QuizReport:
    def __init__(self, quiz: Quiz) -> None:
        self.quiz = quiz

    @cached_property
    def submissions(self) -> list[Submission]:
        present = self.quiz.submissions.filter(member__left_at=None).select_related("member")
        return sorted(present, key=lambda each: each.member.name.casefold())

    @cached_property
    def questions(self) -> list[QuestionRow]:
        rows = []
        for place, question in enumerate(self.quiz.questions.all()):
            chosen = Counter(each.chosen[place] for each in self.submissions)
            right = chosen.pop(question.answer, 0)
            mistake = next((option for option, _ in chosen.most_common() if option), "")
            rows.append(QuestionRow(question, right, len(self.submissions), mistake))
        return rows


def with_marks(quizzes: QuerySet[Quiz]) -> QuerySet[Quiz]:
    """List tests newest first, each with its `takers` and their `right` and `asked` in all."""
    present = Q(submissions__member__left_at=None)
    return quizzes.order_by("-pk").annotate(
        takers=Count("submissions", filter=present),
        right=Sum("submissions__right", filter=present, default=0),
        asked=Sum("submissions__asked", filter=present, default=0),
    )


def word_marks(assignment: Assignment) -> dict[str, tuple[int, int]]:
    """Count the right answers, and all answers, for each word of an assignment's tests."""
    questions = defaultdict(list)
    for question in Question.objects.filter(quiz__assignment=assignment):
        questions[question.quiz_id].append(question)
    right, asked = Counter[str](), Counter[str]()
    submissions = Submission.objects.filter(quiz__assignment=assignment, member__left_at=None)
    for quiz_id, chosen in submissions.values_list("quiz", "chosen"):
        for question, answer in zip(questions[quiz_id], chosen, strict=False):
            asked[question.word] += 1
            right[question.word] += answer == question.answer
    return {word: (right[word], count) for word, count in asked.items()}
