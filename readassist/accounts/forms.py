from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.password_validation import validate_password
from django.db import transaction

from readassist.accounts.languages import language_choices
from readassist.accounts.models import Level, User

WHAT_A_LEVEL_READS = {
    Level.A1: "I know some words and very simple sentences.",
    Level.A2: "I can read short, simple texts about everyday things.",
    Level.B1: "I can understand the main points of a clear news story.",
    Level.B2: "I can read most news stories, sometimes with a dictionary.",
    Level.C1: "I can read long, difficult articles with little help.",
    Level.C2: "I can read almost anything easily.",
}
NAME_TAKEN = "Someone already has this name. Please choose another one."


def _new_password(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        help_text="Use 8 or more characters.",
        strip=False,
        max_length=200,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )


class ProfileForm(forms.ModelForm):  # type: ignore[type-arg]
    l1 = forms.ChoiceField(
        label="Your first language",
        help_text="You do not have to say. It helps us choose your words.",
        choices=[("", "Other, or I prefer not to say"), *language_choices()],
        required=False,
    )
    cefr_self = forms.ChoiceField(
        label="How well do you read English?",
        help_text="A guess is fine. ReadAssist learns from the words that you look up.",
        choices=[
            (level.value, f"{level.value} {level.label}. {description}")
            for level, description in WHAT_A_LEVEL_READS.items()
        ],
        widget=forms.RadioSelect,
    )
    under_16 = forms.TypedChoiceField(
        label="How old are you?",
        choices=[(True, "Under 16"), (False, "16 or older")],
        coerce=lambda value: value == "True",
        widget=forms.RadioSelect,
    )
    research = forms.BooleanField(label="Yes, researchers can use my reading data", required=False)

    class Meta:
        model = User
        fields = ["l1", "cefr_self", "under_16"]

    @transaction.atomic
    def save(self, commit: bool = True) -> User:
        user: User = super().save()
        # A child's yes is not kept, so it cannot come into force when they turn 16.
        user.answer_research_notice(self.cleaned_data["research"] and not user.under_16)
        return user


class SignUpForm(ProfileForm):
    username = UsernameField(
        label="User name",
        help_text="It does not have to be your real name. No spaces, please.",
        max_length=40,
    )
    password = _new_password("Password")

    class Meta(ProfileForm.Meta):
        fields = ["username", *ProfileForm.Meta.fields]

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if User.objects.named(username).exists():
            raise forms.ValidationError(NAME_TAKEN)
        return username

    def save(self, commit: bool = True) -> User:
        self.instance.set_password(self.cleaned_data["password"])
        return super().save()


class SignInForm(AuthenticationForm):
    username = UsernameField(label="User name", widget=forms.TextInput({"autofocus": True}))
    error_messages = {"invalid_login": "The user name or the password is not right."}


class RecoveryForm(forms.Form):
    username = UsernameField(label="User name", max_length=40)
    code = forms.CharField(
        label="Recovery code",
        help_text="You got this code when you made your account.",
        max_length=40,
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )
    password = _new_password("New password")

    user: User

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "username" in data and "code" in data:
            user = User.objects.named(data["username"]).first()
            if user is None or not user.has_recovery_code(data["code"]):
                raise forms.ValidationError("The user name or the recovery code is not right.")
            self.user = user
        return data


class PasswordForm(forms.Form):
    current = forms.CharField(
        label="Your password now",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    password = _new_password("New password")

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean_current(self) -> None:
        if not self.user.check_password(self.cleaned_data["current"]):
            raise forms.ValidationError("This password is not right.")
