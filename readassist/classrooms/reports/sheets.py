"""Reports as tables for a spreadsheet, each under the name that its CSV file has."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from readassist.accounts.languages import language_name
from readassist.classrooms.models import Quiz, Submission
from readassist.classrooms.reports.assignment import AssignmentReport
from readassist.classrooms.reports.groups import Group
from readassist.classrooms.reports.overview import Overview, Sums
from readassist.downloads import Sheet, Value

Row = dict[str, Value]


def assignment_sheets(report: AssignmentReport) -> dict[str, Sheet]:
    return {
        "words": _sheet(_("Words"), _words(report)),
        "pupils": _sheet(_("Pupils"), _readers(report)),
        "groups": _sheet(_("Levels and languages"), _groups(report.groups)),
        "tests": _sheet(_("Tests"), _marks(report.assignment.quizzes.all())),
        "selections": _sheet(_("Phrases and sentences"), _selections(report)),
    }


def class_sheets(report: Overview) -> dict[str, Sheet]:
    return {
        "assignments": _sheet(_("Assignments"), _texts(report)),
        "pupils": _sheet(_("Pupils"), _pupils(report)),
        "words": _sheet(_("Words that come back"), _returning(report)),
        "groups": _sheet(_("Levels and languages"), _groups(report.groups)),
        "tests": _sheet(_("Tests"), _marks(report.classroom.quizzes.all())),
    }


def _sheet(title: str, rows: Iterable[Row]) -> Sheet:
    listed = list(rows)
    header = list(listed[0]) if listed else [_("Nothing yet")]
    return Sheet(title, header, [list(row.values()) for row in listed])


def _words(report: AssignmentReport) -> Iterator[Row]:
    """The looked-up words, hardest first, and then the rest of those worth teaching."""
    rows = (row for row in report.rows if row.is_teachable or row.looked_up)
    for row in sorted(rows, key=lambda row: (-row.likely_range[0], -(row.forecast or 0))):
        verdict = _("harder") if row.surprise > 0 else _("easier") if row.surprise else ""
        yield {
            _("Word"): row.word,
            _("Looked up by"): row.looked_up,
            _("Reached by"): row.reached,
            _("Highlighted for"): row.highlighted,
            _("Looked up, %"): _percent(row.share),
            _("Forecast, %"): _percent(row.forecast),
            _("Surprise"): verdict,
            _("Few readers"): _yes(row.is_uncertain),
            _("Sentence"): row.sentence.text,
        }


def _selections(report: AssignmentReport) -> Iterator[Row]:
    for kind, rows in ((_("phrase"), report.phrases), (_("sentence"), report.hard_sentences)):
        for text, count in rows:
            yield {_("Text"): text, _("Kind"): kind, _("Selected by"): count}


def _readers(report: AssignmentReport) -> Iterator[Row]:
    for row in report.pupils:
        attempt = row.attempt
        counted = attempt if attempt and attempt.is_counted else None
        yield {
            _("Pupil"): row.member.name,
            _("Status"): str(row.status.label),
            _("Level"): attempt.level if attempt else row.member.pupil.cefr_self,
            _("First language"): language_name((attempt or row.member.pupil).l1),
            _("Started"): _day(attempt.started_at if attempt else None),
            _("Finished"): _day(attempt.finished_at if attempt else None),
            _("Words read"): counted.words_read if counted else None,
            _("Words looked up"): counted.lookups if counted else None,
            _("Look-ups in 100 words"): _tenths(row.rate),
        }


def _groups(groups: Iterable[Group]) -> Iterator[Row]:
    for group in groups:
        yield {
            _("Group"): group.name,
            _("Readers"): group.readers,
            _("Words read"): group.words_read,
            _("Words looked up"): group.lookups,
            _("Look-ups in 100 words"): _tenths(group.rate),
            _("Few readers"): _yes(group.is_uncertain),
        }


def _texts(report: Overview) -> Iterator[Row]:
    for assignment, sums in report.texts:
        yield {
            _("Text"): assignment.title,
            _("Due"): assignment.due_on,
            _("Highlights"): _yes(assignment.has_highlights),
            **_sums(sums),
            _("Hidden"): _yes(assignment.is_hidden),
        }


def _pupils(report: Overview) -> Iterator[Row]:
    for row in report.pupils:
        yield {
            _("Pupil"): row.member.name,
            _("Level"): row.member.pupil.cefr_self,
            _("First language"): language_name(row.member.pupil.l1),
            **_sums(row.sums),
            _("Last began a text"): _day(row.last_started),
            _("Right in tests, %"): _percent(row.test_share),
            _("Looks up much"): _yes(row.looks_up_much),
            _("Has stopped"): _yes(row.has_stopped),
        }


def _sums(sums: Sums) -> Row:
    return {
        _("Started"): sums.started,
        _("Finished"): sums.finished,
        _("Too fast to count"): sums.too_fast,
        _("Words read"): sums.read,
        _("Words looked up"): sums.looked,
        _("Look-ups in 100 words"): _tenths(sums.rate),
    }


def _returning(report: Overview) -> Iterator[Row]:
    for row in report.returning:
        yield {
            _("Word"): row.word,
            _("Hard in texts"): len(row.hard_in),
            _("Looked up"): row.looked_up,
            _("Reached"): row.reached,
            _("Highlighted"): row.highlighted,
        }


def _marks(quizzes: QuerySet[Quiz]) -> Iterator[Row]:
    rows = Submission.objects.filter(quiz__in=quizzes, member__left_at=None)
    for each in rows.select_related("quiz", "member").order_by("quiz", "member__name"):
        yield {
            _("Test"): each.quiz.title,
            _("Pupil"): each.member.name,
            _("Taken"): _day(each.at),
            _("Right"): each.right,
            _("Questions"): each.asked,
            _("After closing"): _yes(each.is_late),
        }


def _percent(share: float | None) -> int | None:
    return None if share is None else round(100 * share)


def _tenths(value: float | None) -> float | None:
    return None if value is None else round(value, 1)


def _day(moment: datetime | None) -> date | None:
    return moment.date() if moment else None


def _yes(flag: bool) -> str:
    return _("yes") if flag else _("no")
