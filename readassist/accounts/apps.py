from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "readassist.accounts"

    def ready(self) -> None:
        from django.contrib.auth.signals import user_logged_in

        from readassist.accounts.passwords import remember_browser

        user_logged_in.connect(remember_browser)
