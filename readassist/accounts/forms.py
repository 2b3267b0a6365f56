from contextlib import suppress
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.http import HttpRequest
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from readassist.accounts.languages import language_choices
from readassist.accounts.models import INVITED_ROLES, Level, User, age_of_consent
from readassist.accounts.passwords import guess_at
from readassist.accounts.signals import consent_narrowed
from readassist.forms import StoredForm
from readassist.limits import rates
from readassist.limits.rates import guessing

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

WHAT_A_LEVEL_READS = {
    Level.A1: _("I know some words and very simple sentences."),
    Level.A2: _("I can read short, simple texts about everyday things."),
    Level.B1: _("I can understand the main points of a clear news story."),
    Level.B2: _("I can read most news stories, sometimes with a dictionary."),
    Level.C1: _("I can read long, difficult articles with little help."),
    Level.C2: _("I can read almost anything easily."),
}
NAME_TAKEN = _("Someone already has this name. Please choose another one.")


def _new_password(label: "StrOrPromise") -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text=_("Use 8 or more characters."),
        strip=False,
        max_length=200,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )


class AboutYouForm(forms.ModelForm):  # type: ignore[type-arg]
    l1 = forms.ChoiceField(
        label=_("Your first language"),
        help_text=_("You do not have to say. It helps us choose your words."),
        choices=[("", _("Other, or I prefer not to say")), *language_choices()],
        required=False,
    )
    cefr_self = forms.ChoiceField(
        label=_("How well do you read English?"),
        help_text=_("A guess is fine. ReadAssist learns from the words that you look up."),
        choices=[
            (level.value, format_lazy("{} {}. {}", level.value, level.label, description))
            for level, description in WHAT_A_LEVEL_READS.items()
        ],
        widget=forms.RadioSelect,
    )
    under_16 = forms.TypedChoiceField(
        label=_("How old are you?"),
        choices=[(True, _("Under 16")), (False, _("16 or older"))],
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )
    is_of_age = forms.BooleanField(required=False)
    research = forms.BooleanField(
        widget=forms.CheckboxInput({"data-consent": True, "autocomplete": "off"}),
        label=_("Yes, researchers can use my reading data"),
        required=False,
    )

    class Meta:
        model = User
        fields = ["l1", "cefr_self", "under_16"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._age = age = age_of_consent()
        is_listed_child = self.instance.is_class_account and self.instance.under_16
        if age == 16 or is_listed_child:
            del self.fields["is_of_age"]
        else:
            self.fields["is_of_age"].label = _("I am %d or older") % age
            self.initial["is_of_age"] = self.instance.pk and self.instance.is_of_age

    @transaction.atomic
    def save(self, commit: bool = True) -> User:
        if "is_of_age" in self.fields:
            age = self._age
            is_true = self.cleaned_data["is_of_age"] and not (self.instance.under_16 and age > 16)
            self.instance.age_confirmed = age if is_true else 0
        user: User = super().save()
        user.answer_research_notice(self.cleaned_data["research"])
        if not user.agreed_to_research:  # A yes stops counting when the age is corrected.
            consent_narrowed.send(User, user=user)
        return user


class ProfileForm(StoredForm, AboutYouForm):
    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data, instance=user, initial={"research": user.said_yes_to_research})
        if user.is_class_account:
            # A teacher's reports go by the level. Between classes, nobody else could change it.
            has_class = user.memberships.studying(user).exists()
            for name in ("under_16", "cefr_self") if has_class else ("under_16",):
                self.fields[name].disabled = True
                self.fields[name].help_text = _("Your teacher can change this.")


class SignUpForm(AboutYouForm):
    username = UsernameField(
        label=_("User name"),
        help_text=_("It does not have to be your real name. No spaces, please."),
        max_length=40,
    )
    password = _new_password(_("Password"))

    class Meta(AboutYouForm.Meta):
        fields = ["username", *AboutYouForm.Meta.fields]

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.named(username).exists():
            raise forms.ValidationError(NAME_TAKEN)
        return username

    def save(self, commit: bool = True) -> User:
        self.instance.set_password(self.cleaned_data["password"])
        return super().save()


class StaffSignUpForm(SignUpForm):
    """Teachers and researchers are not asked how well they read."""

    ASSUMED = {"cefr_self": Level.C2, "under_16": False, "l1": "", "research": False}

    def __init__(self, *args: Any) -> None:
        super().__init__(*args, initial=self.ASSUMED)
        for name in self.ASSUMED:
            self.fields[name].disabled = True


class InvitationForm(forms.Form):
    role = forms.ChoiceField(
        label=_("Role"), choices=[(role.value, role.label) for role in INVITED_ROLES]
    )
    note = forms.CharField(label=_("Who is it for?"), max_length=80)


class SignInForm(AuthenticationForm):
    username = UsernameField(label=_("User name"), widget=forms.TextInput({"autofocus": True}))
    error_messages = {"invalid_login": _("The user name or the password is not right.")}

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        assert self.request
        with (
            guess_at(self.request, self.cleaned_data["username"], "password") as guess,
            suppress(forms.ValidationError),
        ):
            super().clean()
            guess.is_right = True
        if not guess.is_right:
            raise self.get_invalid_login_error()
        return self.cleaned_data


class RecoveryForm(forms.Form):
    username = UsernameField(label=_("User name"), max_length=40)
    code = forms.CharField(
        label=_("Recovery code"),
        help_text=_("You got this code when you made your account."),
        max_length=40,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )
    password = _new_password(_("New password"))

    user: User

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST or None)
        self.request = request

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "username" in data and "code" in data:
            user = User.objects.named(data["username"]).first()
            with guess_at(self.request, data["username"], "recovery code") as guess:
                guess.is_right = user is not None and user.has_recovery_code(data["code"])
            if user is None or not guess.is_right:
                raise forms.ValidationError(_("The user name or the recovery code is not right."))
            self.user = user
        return data


class OwnPasswordForm(forms.Form):
    """Before what cannot be undone, in case someone else sits at the computer."""

    current = forms.CharField(
        label=_("Your password now"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean_current(self) -> None:
        with guessing((rates.OWN_PASSWORD, self.user.get_session_auth_hash())) as guess:
            guess.is_right = self.user.check_password(self.cleaned_data["current"])
        if not guess.is_right:
            raise forms.ValidationError(_("This password is not right."))


class PasswordForm(OwnPasswordForm):
    password = _new_password(_("New password"))
