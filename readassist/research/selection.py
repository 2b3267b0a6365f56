"""Which readings may leave the site, and which of those someone asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from django.db.models import Count, Exists, OuterRef, Q

from readassist.accounts.models import User, of_age
from readassist.classrooms.models import Assignment
from readassist.library.models import Article
from readassist.reading.models import Event, Kind, Reading, ReadingQuerySet

# The DLU paper leaves out learners with fewer, who may not know that words can be clicked.
MIN_CLICKS = 5
KINDS = ("article", "dialogue")


def releasable() -> ReadingQuerySet:
    """Consent, age and privacy, which no option lifts."""
    return Reading.objects.real_first_readings().filter(
        of_age() | Q(learner__in=User.objects.with_guardians_consent()),
        learner__in=User.objects.agreed_to_research(),
        article__in=Article.objects.visible_to(None),
    )


@dataclass(frozen=True)
class Selection:
    since: date | None = None
    until: date | None = None
    classroom: int | None = None
    study: int | None = None
    l1: Sequence[str] = ()
    level: Sequence[str] = ()
    kind: str = ""
    without_highlights: bool = False
    unfiltered: bool = False

    @property
    def is_narrowed(self) -> bool:
        return any(value for name, value in vars(self).items() if name != "unfiltered")

    def readings(self) -> ReadingQuerySet:
        wanted = {
            "started_at__date__gte": self.since,
            "started_at__date__lte": self.until,
            "conditions__study": self.study,
            "l1__in": self.l1,
            "cefr_self__in": self.level,
        }
        readings = releasable().filter(**{name: value for name, value in wanted.items() if value})
        if self.classroom:
            assigned = Assignment.objects.filter(classroom=self.classroom).values_list(
                "pk", flat=True
            )
            readings = readings.filter(conditions__assignment__in=list(assigned))
        if self.kind:
            readings = readings.filter(article__is_dialogue=self.kind == "dialogue")
        if self.without_highlights:
            lit = Event.objects.filter(reading=OuterRef("pk"), highlights_on=True)
            readings = readings.filter(~Exists(lit.exclude(kind=Kind.RESUMED)), highlights_on=False)
        if self.unfiltered:
            return readings
        clicks = Event.objects.lookups().values("learner").annotate(total=Count("pk"))
        clickers = clicks.filter(total__gte=MIN_CLICKS).values("learner")
        return readings.filter(finished_at__isnull=False, learner__in=clickers)

    def in_words(self) -> list[tuple[str, str]]:
        """Describe the filters that are set, for the log and the data card."""
        usual = f"finished readings, by learners with {MIN_CLICKS} or more clicks"
        filters = {
            "From": self.since,
            "To": self.until,
            "Class": self.classroom,
            "Study": self.study and f"study-{self.study}",
            "First language": ", ".join(self.l1),
            "Level": ", ".join(self.level),
            "Kind of text": self.kind,
            "Highlights": self.without_highlights and "readings without highlights only",
            "The paper's filters": "off" if self.unfiltered else usual,
        }
        return [(name, str(value)) for name, value in filters.items() if value]

    def __str__(self) -> str:
        return "; ".join(f"{name}: {value}" for name, value in self.in_words())
