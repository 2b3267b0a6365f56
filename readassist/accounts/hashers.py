from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.hashers import Argon2PasswordHasher

# Each thread that has ever hashed keeps the memory, and a web process has only one core's work.
_only_thread = ThreadPoolExecutor(1, "hashing")


class Argon2Hasher(Argon2PasswordHasher):
    """Argon2id at OWASP's parameters, quick enough for a class that signs in together."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        return _only_thread.submit(super().encode, password, salt).result()

    def verify(self, password: str, encoded: str) -> bool:
        return _only_thread.submit(super().verify, password, encoded).result()
