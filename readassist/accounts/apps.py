from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "readassist.accounts"

    def ready(self) -> None:
        from readassist.accounts.invitations import announce_administrator_link
        from readassist.runtime.signals import site_starting

        site_starting.connect(announce_administrator_link)
