"""Simulated learners, made by the site's own code."""

import random
import uuid
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

PASSWORD = "a long walk home"


def placed_learner(name: str) -> Any:
    from predictors.learner import placement
    from readassist.accounts.models import User
    from readassist.reading.placement import answer, question_for

    learner = User(username=name, l1="es", cefr_self="B1", under_16=False)
    learner.set_password(PASSWORD)
    learner.save()
    for _ in range(placement.LENGTH):
        word = question_for(learner).word
        answer(learner, "1", word.text, knows=0 < word.rank < 4000)
    return learner


def read_in_the_past(learner: Any, articles: Sequence[Any], draw: random.Random) -> None:
    """One a day until yesterday, with up to 20 look-ups each, mostly of the likeliest words."""
    import numpy as np

    from readassist.annotations.models import unpack
    from readassist.dictionary.explain import explain
    from readassist.library.models import document_of
    from readassist.reading.models import Event, Kind
    from readassist.reading.opening import open_article
    from readassist.reading.recording import record
    from readassist.vocabulary.collecting import collect

    for age, article in zip(range(len(articles), 0, -1), articles, strict=True):
        reading, _ = open_article(learner, article)
        reading.started_at -= timedelta(days=age)
        reading.save()
        document = document_of(reading.version_id)
        common: dict[str, Any] = {"learner": learner, "reading": reading, "highlights_on": True}
        common["at"] = reading.started_at + timedelta(minutes=10)
        likeliest = np.argsort(-unpack(reading.scores))[: len(document.tokens) // 8].tolist()
        for start in draw.sample(likeliest, min(20, len(likeliest))):
            span = {"start": start, "end": start + 1}
            record(event := Event(kind=Kind.LOOKUP, client_id=uuid.uuid4(), **span, **common))
            collect(reading, event, explain(document, start, start + 1))
        everything = list(range(document.tokens[-1].paragraph + 1))
        record(Event(kind=Kind.SEEN, client_id=uuid.uuid4(), paragraphs=everything, **common))
        record(Event(kind=Kind.FINISHED, client_id=uuid.uuid4(), **common))


def seasoned_learner(name: str, earlier: Sequence[Any], draw: random.Random) -> Any:
    """A client whose learner took the check, and has all the history that the model uses."""
    from django.test import Client

    from predictors.learner.personal import HISTORY_LENGTH

    learner = placed_learner(name)
    read_in_the_past(learner, draw.choices(earlier, k=HISTORY_LENGTH), draw)
    assert learner.evidence.count() == HISTORY_LENGTH
    client = Client(SERVER_NAME="localhost")
    client.force_login(learner)
    return client


def sessions_of(learners: Sequence[Any]) -> list[str]:
    """Sign each in, and return their cookies' values."""
    from django.contrib import auth

    from readassist.accounts.sessions import SessionStore

    keys = []
    for learner in learners:
        session = SessionStore()
        session[auth.SESSION_KEY] = str(learner.pk)
        session[auth.BACKEND_SESSION_KEY] = "django.contrib.auth.backends.ModelBackend"
        session[auth.HASH_SESSION_KEY] = learner.get_session_auth_hash()
        session.create()
        keys.append(str(session.session_key))
    return keys
