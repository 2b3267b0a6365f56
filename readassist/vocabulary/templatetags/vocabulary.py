from collections.abc import Callable
from datetime import datetime
from html import escape

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from readassist.annotations.aids import Shown
from readassist.forms import digest
from readassist.vocabulary import gaps
from readassist.vocabulary.gaps import Gap
from readassist.vocabulary.models import Meeting

register = template.Library()
register.filter("digest", digest)


@register.filter
def in_bold(sentence: Gap | Meeting | Shown) -> SafeString:
    gap = Gap(sentence.text, sentence.marks)
    return _joined(gap, escape, lambda word: f"<b>{escape(word)}</b>")


@register.simple_tag
def blanked(gap: Gap, lemma: str, helped: bool) -> SafeString:
    def blank(word: str) -> str:
        hint = gaps.hint(word, helped=helped)
        spoken = _("(gap: %(count)d letters, starting with “%(start)s”)") % {
            "count": sum(map(str.isalnum, word)),
            "start": hint.partition("_")[0],
        }
        return format_html('<span class="gap" role="img" aria-label="{}">{}</span>', spoken, hint)

    return _joined(gap, lambda text: escape(gaps.without(text, gap.answer, lemma)), blank)


@register.simple_tag
def clue(text: str, gap: Gap, lemma: str) -> str:
    return gaps.without(text, gap.answer, lemma)


@register.filter
def wait(until: datetime) -> str:
    """Rounded, since `timeuntil` would call a day less a second 23 hours."""
    minutes = max(round((until - timezone.now()).total_seconds() / 60), 1)
    if minutes < 60:
        return ngettext("%d minute", "%d minutes", minutes) % minutes
    if (hours := round(minutes / 60)) < 24:
        return ngettext("%d hour", "%d hours", hours) % hours
    days = round(hours / 24)
    return ngettext("%d day", "%d days", days) % days


def _joined(gap: Gap, around: Callable[[str], str], word: Callable[[str], str]) -> SafeString:
    pieces, done = [], 0
    for start, end in sorted(gap.places):
        pieces += [around(gap.text[done:start]), word(gap.text[start:end])]
        done = end
    return SafeString("".join([*pieces, around(gap.text[done:])]))
