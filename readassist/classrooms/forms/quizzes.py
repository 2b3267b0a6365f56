import re
from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from predictors.errors import InputError
from readassist.classrooms.models import Question, Quiz
from readassist.classrooms.models.quizzes import GAP
from readassist.forms import LimitedText

MOST_QUESTIONS, MOST_WRONG = 40, 5


class TitleForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=300)


class QuestionForm(forms.Form):
    sentence = LimitedText(600, rows=2, label=_("Sentence, with ___ for the gap"))
    answer = forms.CharField(label=_("Right word"), max_length=80)
    distractors = forms.CharField(label=_("Wrong words, with commas"), max_length=400)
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

    def question(self, quiz: Quiz) -> Question:
        fields = {name: self.cleaned_data[name] for name in self.base_fields}
        if "answer" in self.changed_data:  # It now tests another word.
            fields["word"] = fields["answer"].lower()
        return Question(quiz=quiz, **fields)


class BaseQuestions(forms.BaseFormSet):  # type: ignore[type-arg]
    def add_fields(self, form: forms.Form, index: int | None) -> None:
        super().add_fields(form, index)
        if "DELETE" in form.fields:
            form.fields["DELETE"].label = _("Leave this question out")

    @transaction.atomic
    def save(self, quiz: Quiz, title: str) -> None:
        Quiz.objects.filter(pk=quiz.pk).update(title=title)  # This locks it against handing in.
        if quiz.submissions.exists():
            raise InputError(_("A pupil has taken this test, so it cannot change."))
        quiz.questions.all().delete()
        kept = [form for form in self if form.cleaned_data and form not in self.deleted_forms]
        Question.objects.bulk_create(form.question(quiz) for form in kept)
        if not kept:
            Quiz.objects.filter(pk=quiz.pk).update(is_open=False)


def question_forms(quiz: Quiz, data: Any) -> BaseQuestions:
    """With an empty one at the end, to add a question."""
    forms_for = forms.formset_factory(
        QuestionForm,
        BaseQuestions,
        can_delete=True,
        can_delete_extra=False,
        max_num=MOST_QUESTIONS,
        absolute_max=MOST_QUESTIONS,
    )
    rows = quiz.questions.values("sentence", "answer", "distractors", "word", "credit")
    initial = [{**row, "distractors": ", ".join(row["distractors"])} for row in rows]
    return forms_for(data, initial=initial)
