import re
from collections.abc import Sequence
from typing import Any

from django import forms
from django.forms import model_to_dict
from django.utils.translation import gettext_lazy as _

from readassist.classrooms.models import Question, Quiz
from readassist.classrooms.models.quizzes import GAP
from readassist.forms import CHANGED_ELSEWHERE, LimitedText, digest

MOST_QUESTIONS, MOST_WRONG = 40, 5


class QuestionForm(forms.Form):
    sentence = LimitedText(600, rows=2, label=_("Sentence, with ___ for the gap"))
    answer = forms.CharField(label=_("Right word"), max_length=80)
    distractors = forms.CharField(label=_("Wrong words, with commas"), max_length=400)
    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    word = forms.CharField(required=False, widget=forms.HiddenInput)
    credit = forms.CharField(required=False, widget=forms.HiddenInput)

    def clean_sentence(self) -> str:
        pieces = re.split("_+", " ".join(self.cleaned_data["sentence"].split()))
        if len(pieces) != 2:
            raise forms.ValidationError(_("The sentence needs exactly one gap, written ___."))
        return GAP.join(pieces)

    def clean_distractors(self) -> list[str]:
        pieces = (
            " ".join(piece.split()) for piece in re.split("[,;]", self.cleaned_data["distractors"])
        )
        words = {word.casefold(): word for word in pieces if word}
        if self.cleaned_data.get("answer", "").casefold() in words:
            raise forms.ValidationError(_("The right word is among the wrong ones."))
        if not 1 <= len(words) <= MOST_WRONG:
            raise forms.ValidationError(_("Give from 1 to %d wrong words.") % MOST_WRONG)
        return list(words.values())

    def question(self) -> Question:
        fields = {name: self.cleaned_data[name] for name in self.base_fields}
        if "answer" in self.changed_data:  # It now tests another word.
            fields["word"] = fields["answer"].lower()
        return Question(**fields)


class BaseQuestions(forms.BaseFormSet):  # type: ignore[type-arg]
    def add_fields(self, form: forms.Form, index: int | None) -> None:
        super().add_fields(form, index)
        if "DELETE" in form.fields:
            form.fields["DELETE"].label = _("Leave this question out")


Questions = forms.formset_factory(
    QuestionForm,
    BaseQuestions,
    can_delete=True,
    can_delete_extra=False,
    max_num=MOST_QUESTIONS,
    absolute_max=MOST_QUESTIONS,
)


class QuizForm(forms.Form):
    """A test's title and `questions`, which end with an empty one, to add a question."""

    title = forms.CharField(label=_("Title"), max_length=300)
    # A digest of the whole test when the page was made.
    seen = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, quiz: Quiz, data: Any) -> None:
        self._quiz, self._stored = quiz, list(quiz.questions.all())
        seen = _digest(quiz.title, self._stored)
        super().__init__(data and data.copy(), initial={"title": quiz.title, "seen": seen})
        initial = [
            model_to_dict(each, QuestionForm.base_fields)
            | {"distractors": ", ".join(each.distractors)}
            for each in self._stored
        ]
        self.questions = Questions(data, initial=initial)

    def clean(self) -> dict[str, Any]:
        data, stored = self.cleaned_data, self.initial["seen"]
        if self._quiz.submissions.exists():
            raise forms.ValidationError(_("A pupil has taken this test, so it cannot change."))
        if not self.questions.is_valid() or self.errors:
            raise forms.ValidationError(_("Please check the parts marked below."))
        if data["seen"] and stored not in (data["seen"], _digest(data["title"], self._typed())):
            self.data["seen"] = stored  # type: ignore[index]
            raise forms.ValidationError(CHANGED_ELSEWHERE)
        return data

    def save(self) -> None:
        """Keep each question's id, by which a pupil who is answering keeps their ticks."""
        quiz, typed = self._quiz, self._typed()
        ids = {each.pk for each in self._stored}
        for question in typed:
            question.quiz = quiz
            if question.pk not in ids:
                question.pk = None
            ids.discard(question.pk)
            question.save()
        quiz.questions.filter(pk__in=ids).delete()
        if not typed:
            quiz.is_open = False
            quiz.sittings.all().delete()
        quiz.title = self.cleaned_data["title"]
        quiz.save(update_fields=["title", "is_open"])

    def _typed(self) -> list[Question]:
        dropped = self.questions.deleted_forms
        return [f.question() for f in self.questions if f.cleaned_data and f not in dropped]


def _digest(title: str, questions: Sequence[Question]) -> str:
    return digest([title, *((each.sentence, each.answer, each.distractors) for each in questions)])
