from django.dispatch import Signal

# Sent once by `serve`, after migrating and before the web server starts. Receivers get `base_url`,
# such as "http://127.0.0.1:8000", and `say`, which prints a line for the operator.
site_starting = Signal()

# Sent before a command migrates the database, which it does not do if a receiver raises.
before_migration = Signal()
