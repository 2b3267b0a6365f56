from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "readassist.accounts"

    def ready(self) -> None:
        from django.contrib.auth.signals import user_logged_in

        from readassist.accounts.invitations import announce_administrator_link
        from readassist.accounts.models import store_age_of_consent
        from readassist.accounts.passwords import remember_browser
        from readassist.runtime.signals import site_starting

        user_logged_in.connect(remember_browser)
        site_starting.connect(store_age_of_consent)
        site_starting.connect(announce_administrator_link)
