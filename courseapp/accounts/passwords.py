from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2Hasher(Argon2PasswordHasher):
    """OWASP's recommended cost. Django's is ten times as slow, which stalls an exam's start."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1
