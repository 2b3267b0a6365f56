"""A class test: writing its questions, and handing it in."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from predictors.errors import InputError
from predictors.text import Span, analyse_around
from readassist.annotations.aids import in_context, stored
from readassist.annotations.distractors import distractors
from readassist.annotations.models import Aids, Example, sense_number
from readassist.annotations.scores import shipped_scores
from readassist.classrooms.models import Assignment, Member, Question, Quiz, Submission
from readassist.classrooms.models.quizzes import GAP
from readassist.classrooms.reports.assignment import AssignmentReport
from readassist.classrooms.words import words_of
from readassist.dictionary.explain import explain
from readassist.dictionary.offence import has_rude_word, is_sexual
from readassist.forms import digest
from readassist.library.models import Article
from readassist.runtime.jobs import Job

QUESTIONS, LATEST_TEXTS = 10, 5
_CANDIDATES, _EXAMPLES, _WRONG_OPTIONS = 40, 4, 3
_FEWEST_WORDS, _MOST_WORDS, _EASY_LENGTH = 6, 45, 16
# A word that nobody has reached yet is tested if this share was forecast to look it up.
_FORECAST_HARD = 0.1


class HardWord(NamedTuple):
    assignment: Assignment
    place: int

    @property
    def name(self) -> str:
        return self.assignment.words[self.place]


class Passage(NamedTuple):
    word: Span
    article: Article


class DraftQuiz(Job):
    """Write a test's questions. If that fails, the teacher gets an empty test to fill in."""

    @classmethod
    def sweep(cls) -> None:
        cls.ensure(Quiz.objects.waiting().values_list("pk", flat=True))

    @transaction.atomic
    def run(self) -> None:
        for quiz in Quiz.objects.waiting().filter(pk=self.key).select_for_update():
            Question.objects.bulk_create(islice(_questions(quiz), QUESTIONS))
            Quiz.objects.filter(pk=quiz.pk).update(is_drafted=True)

    def fail(self, problem: str) -> None:
        Quiz.objects.filter(pk=self.key).update(is_drafted=True)


def hard_words(assignments: Sequence[Assignment]) -> list[HardWord]:
    """List the words to test, hardest first: by look-ups, or by forecast if few reached them."""
    ranked = [
        ((-row.likely_range[0], -(row.forecast or 0)), HardWord(assignment, row.place))
        for assignment in assignments
        for row in AssignmentReport(assignment).rows
        if row.is_teachable
        and (row.looked_up or (row.is_uncertain and (row.forecast or 0) >= _FORECAST_HARD))
    ]
    found: dict[str, HardWord] = {}
    for _order, word in sorted(ranked, key=lambda pair: pair[0]):
        found.setdefault(word.name, word)
    return list(found.values())[:_CANDIDATES]


def _questions(quiz: Quiz) -> Iterator[Question]:
    latest = quiz.classroom.assignments.in_order().reverse()[:LATEST_TEXTS]
    words = hard_words([quiz.assignment] if quiz.assignment else list(latest))
    taken, printed = {word.name for word in words}, set[str]()
    for word in words:
        for span, article in _passages(word):
            sentence = span.sentence(_MOST_WORDS)
            if sentence.text in printed or not _suits_a_gap(span, sentence):
                continue
            if len(wrong := distractors(span, _WRONG_OPTIONS, avoid=taken)) == _WRONG_OPTIONS:
                (start, end), (first, last) = sentence.characters, span.characters
                text = span.document.text
                yield Question(
                    quiz=quiz,
                    sentence=text[start:first] + GAP + text[last:end],
                    answer=span.text,
                    distractors=wrong,
                    word=word.name,
                    credit=", ".join(filter(None, [article.source, article.licence])),
                )
                taken |= {option.lower() for option in wrong}
                printed.add(sentence.text)
                break


def _passages(word: HardWord) -> Iterator[Passage]:
    """Those that the context model found helpful, and then the text's own, of a good length first.

    A sentence from elsewhere has the same sense and no harder word, and is fit for any pupil.
    """
    assignment, words = word.assignment, words_of(word.assignment.version_id)
    aids = stored(
        Aids.objects.filter(version=assignment.version_id).values_list("pk", flat=True).first()
    )
    meant = {
        at: in_context(explain(words.document, at, at + 1), aids, range(at, at + 1))
        for at in words.tokens_of(word.place)[:10]
    }
    # Half of a phrasal verb makes no fair gap, and a word without an entry may be a misprint.
    meant = {at: each for at, each in meant.items() if each.entries and not each.is_in_phrasal_verb}
    meant = {at: each for at, each in meant.items() if not each.for_children().is_withheld}
    if not meant:
        return iter(())
    place, first = next(iter(meant.items()))
    fit = Article.objects.visible_to(None).on_shelf().filter(flags=[]).values("current_version")
    is_easier = Q(version__in=fit, hardest__lt=float(shipped_scores(assignment.version_id)[place]))
    examples = (
        Example.objects.filter(is_easier | Q(version=assignment.version_id))
        .allowing(sense_number(first.entries[0].senses[0]))
        .filter(lemma=first.lemma.lower(), pos=first.pos)
        .select_related("version__article")
        .order_by("-score")
    )
    helpful = (
        Passage(analyse_around(each.text, *each.marks[:2]), each.version.article)
        for each in examples[:_EXAMPLES]
    )
    own = sorted(
        (Span(words.document, at, at + 1) for at in meant),
        key=lambda span: abs(len(span.sentence(_MOST_WORDS).tokens) - _EASY_LENGTH),
    )
    return chain(helpful, (Passage(span, assignment.article) for span in own))


def _suits_a_gap(word: Span, sentence: Span) -> bool:
    """A whole, polite sentence that has the word once."""
    token = word.tokens[0]
    return (
        len(word.tokens) == 1
        and token.content
        and not token.is_name
        and _FEWEST_WORDS <= sum(each.is_word for each in sentence.tokens) <= _MOST_WORDS
        and sum(each.lemma.lower() == token.lemma.lower() for each in sentence.tokens) == 1
        and re.search(r"[.!?]\W*$", sentence.text) is not None
        and "_" not in sentence.text
        and not (has_rude_word(sentence.text) or is_sexual(sentence.text))
    )


@transaction.atomic
def hand_in(quiz: Quiz, member: Member, answers: Mapping[str, object], edition: str) -> Submission:
    """Record a pupil's `answers`, by question id. Only the first hand-in counts."""
    # An edit takes the same lock, so no answer is marked against a question that has changed.
    quiz = Quiz.objects.select_for_update(no_key=True).get(pk=quiz.pk)
    questions = list(quiz.questions.all())
    if edition != edition_of(questions):
        raise InputError(_("Your teacher has just changed this test. Please check your answers."))
    given = [(question, answers.get(str(question.pk))) for question in questions]
    chosen = [str(answer) if answer in question.options else "" for question, answer in given]
    right = sum(answer == question.answer for question, answer in given)
    marks = {"chosen": chosen, "right": right, "asked": len(questions), "is_late": not quiz.is_open}
    quiz.sittings.filter(member=member).delete()
    return quiz.submissions.get_or_create(member=member, defaults=marks)[0]


def edition_of(questions: Sequence[Question]) -> str:
    """Stand for the questions as a pupil sees them, which says nothing of the answers."""
    return digest([(each.pk, each.sentence, each.options) for each in questions])
