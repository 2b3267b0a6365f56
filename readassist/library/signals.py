from django.dispatch import Signal

# Sent with `version`, inside the transaction that saves it.
version_saved = Signal()
