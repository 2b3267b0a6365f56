from django.dispatch import Signal

# Sent with `user` when they may no longer count as agreeing to research.
consent_narrowed = Signal()
