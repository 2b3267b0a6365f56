from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from readassist.accounts import invitations, views
from readassist.accounts.forms import SignInForm

sign_in = LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm)

urlpatterns = [
    path("sign-up/", views.sign_up, name="sign-up"),
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("invitations/<str:token>/", views.accept_invitation, name="accept-invitation"),
    path("recover/", views.recover, name="recover"),
    path("recovery-code/", views.recovery_code, name="recovery-code"),
    path("settings/", views.profile, name="profile"),
    path("settings/password/", views.change_password, name="change-password"),
    path("site/people/", invitations.people, name="people"),
    path("site/people/<int:user_id>/withdraw", invitations.withdraw_role, name="withdraw-role"),
    path(
        "site/invitations/<int:invitation_id>/cancel", invitations.cancel, name="cancel-invitation"
    ),
]
