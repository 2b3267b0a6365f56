"""People, articles and readings for tests, made the way the site makes them."""

import html
import uuid
from datetime import timedelta

from django.db.models import F
from django.test import Client
from django.utils.html import strip_tags

from predictors.learner import placement
from readassist.accounts.models import User
from readassist.library.adding import Draft, add_article
from readassist.library.models import Visibility, document_of
from readassist.reading.log import outcomes
from readassist.reading.models import Reading
from readassist.reading.placement import question_for

PASSWORD = "a long walk home"
TITLE = "Port closes"
FIVE = ("curbed", "exports", "boon", "mayor", "onerous")
BODY = """Officials curbed the exports on Monday after a protracted quarrel with the people who \
work at the port in Lagos. They said that the ships would have to wait for one more week.

The exports were a boon to the town, and the mayor was despondent. He called the meeting off \
and went home to see his family. The interest rate fell on the same day.

Some workers say that the new rules are onerous, but they will go back to work next month if \
the company pays them for the days that they have lost."""


def make_user(name, research=False, **fields):
    user = User(username=name, **{"l1": "es", "cefr_self": "B1", "under_16": False, **fields})
    user.set_password(PASSWORD)
    user.save()
    user.answer_research_notice(research)
    return user


def make_article(title=TITLE, body=BODY, private_to=None, **fields):
    visibility = Visibility.PRIVATE if private_to else Visibility.PUBLIC
    return add_article(Draft(title, body, **fields), private_to, visibility)


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


class Reader:
    """Someone with an article open, who posts what the page would post."""

    def __init__(self, user, article=None, *, assignment=None):
        self.client = signed_in(user)
        address = f"/assignments/{assignment.pk}/" if assignment else f"/articles/{article.pk}/"
        self.page = self.client.get(address, follow=True)
        self.reading = self.page.context["reading"]
        self.tokens = document_of(self.reading.version_id).tokens

    def index(self, word, occurrence=0):
        return [i for i, token in enumerate(self.tokens) if token.text == word][occurrence]

    def post(self, path, **values):
        values = {"id": uuid.uuid4(), "highlights": "on", **values}
        return self.client.post(f"/readings/{self.reading.pk}/{path}", values)

    def click(self, *words, **values):
        return [self.post("lookup", start=self.index(word), **values) for word in words][-1]

    def see(self, *paragraphs, **values):
        numbers = paragraphs or range(self.tokens[-1].paragraph + 1)
        return self.post("seen", paragraphs=" ".join(map(str, numbers)), **values)

    def take_time(self, minutes=10):
        earlier = F("started_at") - timedelta(minutes=minutes)
        Reading.objects.filter(pk=self.reading.pk).update(started_at=earlier)

    def read(self, *words):
        """Read it all at a human pace, look these words up, and finish."""
        self.take_time()
        self.see()
        if words:
            self.click(*words)
        self.post("finish")
        return self

    @property
    def outcome(self):
        self.reading.refresh_from_db()
        return next(outcomes([self.reading]))

    def words(self, indices):
        return [self.tokens[index].text for index in indices]


def as_text(response):
    """What a page says, on one line."""
    assert response.status_code == 200
    return " ".join(html.unescape(strip_tags(response.text.replace("<", " <"))).split())


def take_check(user, knows):
    """Answer a whole placement check, and return the last response."""
    client = signed_in(user)
    for _ in range(placement.LENGTH):
        taking, _, word = question_for(user)
        answer = {
            "check": taking.number,
            "word": word.text,
            "knows": "yes" if knows(word) else "no",
        }
        response = client.post("/check/", answer)
    user.refresh_from_db()
    return response
