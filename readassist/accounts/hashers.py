from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2Hasher(Argon2PasswordHasher):
    """Argon2id at OWASP's parameters, quick enough for a class that signs in together."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1
