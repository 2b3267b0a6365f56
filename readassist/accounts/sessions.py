"""Database sessions that know their user, so that one query tells who a request is from."""

from datetime import datetime
from typing import Any

from celery.schedules import crontab
from django.contrib import auth
from django.contrib.sessions.backends import db
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from readassist.accounts.models import Session, User
from readassist.runtime.caching import Compiled
from readassist.runtime.jobs import UPKEEP, Job
from readassist.runtime.models import Counter


@Compiled
def _user_with_session(key: str, now: datetime) -> QuerySet[Any]:
    users = User.objects.filter(sessions__session_key=key, sessions__expire_date__gt=now)
    return users.annotate(session_data=F("sessions__session_data"))


class SessionStore(db.SessionStore):
    user: User | None = None

    @classmethod
    def get_model_class(cls) -> type[Session]:
        return Session

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        session: Any = super().create_model_instance(data)
        session.user_id = data.get(auth.SESSION_KEY)
        return session

    def load(self) -> dict[str, Any]:
        self.user = found = _user_with_session.first(self.session_key, timezone.now())
        return self.decode(found.session_data) if found else super().load()


def user_of(request: HttpRequest) -> Any:
    """Return the request's user, with one query in the usual case.

    Django deals with all but the plain case: nobody signed in, or a password since changed.
    """
    session = request.session
    assert isinstance(session, SessionStore)
    proof = session.get(auth.HASH_SESSION_KEY, "")
    if session.user and constant_time_compare(proof, session.user.get_session_auth_hash()):
        return session.user
    return auth.get_user(request)


class ClearSessions(Job):
    lane = UPKEEP
    schedule = crontab(hour=2, minute=0)

    def run(self) -> None:
        SessionStore.clear_expired()


class ClearCounters(Job):
    lane = UPKEEP
    schedule = 600

    def run(self) -> None:
        Counter.objects.filter(expires_at__lte=timezone.now()).delete()
