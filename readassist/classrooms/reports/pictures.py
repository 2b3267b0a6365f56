"""Heat maps and charts."""

from bisect import bisect_right
from collections.abc import Sequence
from html import escape

from django.utils.formats import date_format
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from readassist import charts
from readassist.classrooms.forecasting import Forecast
from readassist.classrooms.models import Assignment
from readassist.classrooms.reports.assignment import AssignmentReport
from readassist.classrooms.reports.overview import Overview
from readassist.classrooms.words import words_of
from readassist.reading import markup

# The share of the class at which each shade begins. Any real look-up gets the first.
SHADES = (0.08, 0.15, 0.3, 0.5)

Look = tuple[str, str] | None


def forecast_map(found: Forecast, version_id: int) -> list[SafeString]:
    return _shaded(version_id, _forecast_looks((found.shares * found.words.teachable()).tolist()))


def frozen_map(report: AssignmentReport) -> list[SafeString]:
    shares = [(row.forecast or 0) * row.is_teachable for row in report.rows]
    return _shaded(report.assignment.version_id, _forecast_looks(shares))


def observed_map(report: AssignmentReport) -> list[SafeString]:
    looks: list[Look] = []
    saying = _("%(count)d of the %(total)d who reached it")
    for row in report.rows:
        if row.share is None:
            looks.append(("unseen", _("Nobody has reached it")))
        elif row.looked_up:
            shade = f"heat{max(bisect_right(SHADES, row.share), 1)}" + " few" * row.is_uncertain
            looks.append((shade, saying % {"count": row.looked_up, "total": row.reached}))
        else:
            looks.append(None)
    return _shaded(report.assignment.version_id, looks)


def rate_chart(rates: Sequence[tuple[Assignment, float | None]]) -> charts.Chart | None:
    if sum(rate is not None for _, rate in rates) < 2:
        return None
    return charts.amounts(
        [_due(each) for each, _ in rates], [rate for _, rate in rates], decimals=1
    )


def finish_chart(report: Overview) -> charts.Chart | None:
    if len(report.texts) < 2:
        return None
    finished = [sums.finished for _, sums in report.texts]
    return charts.amounts([_due(each) for each, _ in report.texts], finished)


def _due(assignment: Assignment) -> str:
    return date_format(assignment.due_on, "j M")


def _forecast_looks(shares: Sequence[float]) -> list[Look]:
    saying = _("About %d%% of the class")
    shades = ((bisect_right(SHADES, share), round(100 * share)) for share in shares)
    return [(f"heat{shade}", saying % percent) if shade else None for shade, percent in shades]


def _shaded(version_id: int, looks: Sequence[Look]) -> list[SafeString]:
    """`looks` has each word's classes and title, which all its occurrences get."""
    html = [look and f'class="{look[0]}" title="{escape(look[1])}"' for look in looks]
    tokens = enumerate(words_of(version_id).of_token.tolist())
    attributes = {at: each for at, word in tokens if word >= 0 and (each := html[word])}
    return markup.with_attributes(markup.plain_version(version_id), attributes)
