"""Writing a test's questions, in the worker."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from django.db import OperationalError, transaction
from django.db.models import Q

from predictors.text import Span
from predictors.text.analysis import analyse_around
from readassist.aids import serving
from readassist.aids.distractors import distractors
from readassist.aids.models import Aids, Example, sense_number
from readassist.classrooms.models import Assignment, Question, Quiz
from readassist.classrooms.models.quizzes import GAP
from readassist.classrooms.reports.assignment import AssignmentReport
from readassist.classrooms.words import words_of
from readassist.dictionary.explain import explain
from readassist.dictionary.offence import has_rude_word
from readassist.library.models import Article
from readassist.runtime.crashes import attempt
from readassist.scoring.serving import shipped_scores

QUESTIONS, LATEST_TEXTS = 10, 5
_CANDIDATES, _EXAMPLES, _WRONG_OPTIONS = 40, 4, 3
_FEWEST_WORDS, _MOST_WORDS, _EASY_LENGTH = 6, 45, 16
# A word that nobody has reached yet is tested if this share was forecast to look it up.
_FORECAST_HARD = 0.1

logger = logging.getLogger(__name__)


class HardWord(NamedTuple):
    assignment: Assignment
    place: int

    @property
    def name(self) -> str:
        return self.assignment.words[self.place]


class Passage(NamedTuple):
    word: Span
    article: Article


@transaction.atomic
def draft_next() -> bool:
    """Write the oldest waiting test, and say whether there was one."""
    quiz = Quiz.objects.waiting().select_for_update(skip_locked=True).order_by("pk").first()
    if quiz:
        draft(quiz)
    return quiz is not None


def draft(quiz: Quiz) -> None:
    """If it fails, the teacher gets an empty test to fill in."""
    try:
        with attempt(f"writing test {quiz.pk}"), transaction.atomic():
            Question.objects.bulk_create(islice(_questions(quiz), QUESTIONS))
    except OperationalError:
        raise
    except Exception:
        logger.exception("Cannot write test %s", quiz.pk)
    quiz.is_drafted = True
    quiz.save(update_fields=["is_drafted"])


def hard_words(assignments: Sequence[Assignment]) -> list[HardWord]:
    """The hardest first: by look-ups, and then by the forecast for words that few have reached."""
    ranked = [
        ((-row.likely_range[0], -(row.forecast or 0)), HardWord(assignment, row.place))
        for assignment in assignments
        for row in AssignmentReport(assignment).rows
        if row.is_teachable
        and (row.looked_up or (row.is_uncertain and (row.forecast or 0) >= _FORECAST_HARD))
    ]
    found: dict[str, HardWord] = {}
    for _, word in sorted(ranked, key=lambda pair: pair[0]):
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
    aids = serving.stored(
        Aids.objects.filter(version=assignment.version_id).values_list("pk", flat=True).first()
    )
    meant = {
        at: serving.in_context(explain(words.document, at, at + 1), aids, range(at, at + 1))
        for at in words.tokens_of(word.place)[:10]
    }
    # Half of a phrasal verb makes no fair gap, and a word without an entry may be a misprint.
    meant = {at: each for at, each in meant.items() if each.entries and not each.is_in_phrasal_verb}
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
        and not has_rude_word(sentence.text)
    )
