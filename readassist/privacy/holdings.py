"""Every table that refers to a person. A test fails on one that is in neither list."""

from typing import NamedTuple

from django.db.models import Model

from readassist.accounts import models as accounts
from readassist.aids import models as aids
from readassist.classrooms import models as classrooms
from readassist.library import models as library
from readassist.placement import models as placement
from readassist.reading import models as reading
from readassist.research import models as research
from readassist.scoring import models as scoring
from readassist.shelf import models as shelf
from readassist.summaries import models as summaries
from readassist.vocabulary import models as vocabulary


class Holding(NamedTuple):
    """`person` leads from a row to its user. `without` are secrets, and other people's data."""

    model: type[Model]
    person: str
    without: tuple[str, ...] = ()
    also: tuple[str, ...] = ()


# By their names in the download.
HOLDINGS = {
    "account": Holding(accounts.User, "pk", without=("password", "recovery_digest")),
    "sessions": Holding(accounts.Session, "user", without=("session_key", "session_data")),
    "research_answers": Holding(accounts.ResearchConsent, "user"),
    "guardians_answers": Holding(accounts.GuardianConsent, "user", without=("recorded_by_id",)),
    "guardians_answers_recorded": Holding(
        accounts.GuardianConsent, "recorded_by", without=("user_id", "agreed")
    ),
    "level_checks": Holding(placement.Check, "learner"),
    "level_check_answers": Holding(placement.Answer, "given_in__learner"),
    "level_estimates": Holding(reading.LevelEstimate, "learner"),
    "readings": Holding(reading.Reading, "learner", also=("version__title",)),
    "readings_of_deleted_texts": Holding(reading.ErasedReading, "learner"),
    "events": Holding(reading.Event, "learner", also=("reading__version",)),
    "evidence": Holding(reading.Evidence, "learner"),
    "words": Holding(vocabulary.Item, "learner"),
    "word_sentences": Holding(vocabulary.Meeting, "item__learner"),
    "word_reviews": Holding(vocabulary.Review, "item__learner"),
    "readings_to_collect": Holding(vocabulary.Uncollected, "reading__learner"),
    "summaries": Holding(summaries.Summary, "reading__learner"),
    "texts": Holding(library.Article, "owner"),
    "text_versions": Holding(library.ArticleVersion, "article__owner", without=("tokens",)),
    "pasted_texts": Holding(shelf.Paste, "owner"),
    "classes": Holding(classrooms.Member, "pupil", also=("classroom__name",)),
    "class_forecasts": Holding(classrooms.Prediction, "member__pupil"),
    "class_readings": Holding(classrooms.Attempt, "member__pupil", also=("assignment__title",)),
    "class_tests_begun": Holding(classrooms.Sitting, "member__pupil", also=("quiz__title",)),
    "class_tests": Holding(classrooms.Submission, "member__pupil", also=("quiz__title",)),
    "classes_taught": Holding(
        classrooms.Classroom.teachers.through, "user", also=("classroom__name",)
    ),
    "texts_being_brought": Holding(classrooms.Intake, "teacher"),
    "studies": Holding(research.Enrolment, "learner", also=("study__name", "arm__model")),
    "exports_with_their_readings": Holding(
        research.Export.learners.through, "user", also=("export__at",)
    ),
    "studies_started": Holding(research.Study, "started_by"),
    "exports_made": Holding(research.Export, "by", without=("file",)),
    "api_tokens": Holding(research.Token, "owner", without=("digest",)),
}

# These lead to a person only through a text or a study, and say nothing of them.
ABOUT_THINGS: tuple[type[Model], ...] = (
    scoring.Scores,
    aids.Aids,
    aids.Example,
    aids.Sentence,
    shelf.Listing,
    shelf.SearchEntry,
    classrooms.Assignment,
    classrooms.Quiz,
    classrooms.Question,
    research.Arm,
)
