import secrets
import unicodedata
from datetime import datetime, timedelta
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.contrib.sessions.base_session import AbstractBaseSession
from django.db import models
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Upper
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from readassist.accounts import codes

# Raise this when templates/accounts/research_notice.html changes in substance. Agreement to an
# older notice then no longer counts.
RESEARCH_NOTICE_VERSION = 1


class Level(models.TextChoices):
    A1 = "A1", _("Beginner")
    A2 = "A2", _("Elementary")
    B1 = "B1", _("Intermediate")
    B2 = "B2", _("Upper intermediate")
    C1 = "C1", _("Advanced")
    C2 = "C2", _("Proficient")


class Role(models.TextChoices):
    LEARNER = "learner", _("Learner")
    TEACHER = "teacher", _("Teacher")
    RESEARCHER = "researcher", _("Researcher")
    ADMINISTRATOR = "administrator", _("Administrator")


TEACHING_ROLES = (Role.TEACHER, Role.ADMINISTRATOR)
INVITED_ROLES = (Role.TEACHER, Role.RESEARCHER)
INVITATION_LASTS = timedelta(days=14)


class UserManager(BaseUserManager["User"]):
    def named(self, username: str) -> models.QuerySet["User"]:
        return self.filter(username__iexact=unicodedata.normalize("NFKC", username))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def agreed_to_research(self) -> models.QuerySet["User"]:
        """People whose latest answer is a yes to the current notice."""
        latest = ResearchConsent.objects.filter(
            user=OuterRef("pk"), notice_version=RESEARCH_NOTICE_VERSION
        ).order_by("-pk")
        return self.alias(agreed=Subquery(latest.values("agreed")[:1])).filter(agreed=True)


def new_research_id() -> str:
    return secrets.token_hex(8)


class User(AbstractBaseUser):
    username = models.CharField(max_length=40, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(max_length=20, choices=Role, default=Role.LEARNER)
    l1 = models.CharField(max_length=8, blank=True)
    cefr_self = models.CharField(max_length=2, choices=Level)
    cefr_estimated = models.CharField(max_length=2, choices=Level, blank=True)
    under_16 = models.BooleanField()
    highlights_on = models.BooleanField(default=True)
    # Made from a roster, so a teacher vouches for the age and can reset the password.
    is_class_account = models.BooleanField(default=False)
    is_simulated = models.BooleanField(default=False)
    # Stands for the person in exports, and says nothing about them.
    research_id = models.CharField(max_length=16, unique=True, default=new_research_id)
    recovery_digest = models.CharField(max_length=64, blank=True)
    joined_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [models.UniqueConstraint(Upper("username"), name="username_in_any_case")]

    @property
    def is_administrator(self) -> bool:
        return self.role == Role.ADMINISTRATOR

    @property
    def can_teach(self) -> bool:
        return self.role in TEACHING_ROLES

    @property
    def can_research(self) -> bool:
        return self.role in (Role.RESEARCHER, Role.ADMINISTRATOR)

    @property
    def agreed_to_research(self) -> bool:
        return User.objects.agreed_to_research().filter(pk=self.pk).exists()

    def answer_research_notice(self, agreed: bool) -> None:
        if agreed != self.agreed_to_research:
            self.consents.create(notice_version=RESEARCH_NOTICE_VERSION, agreed=agreed)

    def issue_recovery_code(self) -> str:
        """Replace the recovery code. The new one cannot be read again later."""
        code = codes.new_code()
        self.recovery_digest = codes.digest(code)
        self.save(update_fields=["recovery_digest"])
        return code

    def reset_password(self, password: str) -> str:
        """Set a password, which ends every session, and return a new recovery code."""
        self.set_password(password)
        self.save(update_fields=["password"])
        return self.issue_recovery_code()

    def has_recovery_code(self, code: str) -> bool:
        return secrets.compare_digest(self.recovery_digest, codes.digest(code))


class Session(AbstractBaseSession):
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="sessions")


class ResearchConsent(models.Model):
    """One answer to the research notice. A change of mind adds a row."""

    user = models.ForeignKey(User, models.CASCADE, related_name="consents")
    notice_version = models.PositiveSmallIntegerField()
    agreed = models.BooleanField()
    answered_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{'yes' if self.agreed else 'no'} to notice {self.notice_version}"


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def valid(self) -> "InvitationQuerySet":
        """The administrator's lasts until the next start replaces it."""
        is_recent = Q(created_at__gt=timezone.now() - INVITATION_LASTS)
        return self.filter(is_recent | Q(role=Role.ADMINISTRATOR))


class Invitation(models.Model):
    """A link that gives one account a role. Using it deletes it."""

    digest = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=20, choices=Role)
    # Whom it is for, as a reminder to the administrator.
    note = models.CharField(max_length=80, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = InvitationQuerySet.as_manager()

    def __str__(self) -> str:
        return f"invitation for one {self.role}"

    @property
    def expires_at(self) -> datetime:
        return self.created_at + INVITATION_LASTS
