"""Hashes and checks passwords with Argon2id, off the event loop and behind a bounded queue."""

import asyncio
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from paigow_api.errors import Reason, Refusal

T = TypeVar("T")

MIN_LENGTH, MAX_LENGTH = 8, 256
THREADS = 2
MAX_QUEUED = 64


class Passwords:
    def __init__(self) -> None:
        # This is OWASP's minimum. The library's 64 MiB a hash would double the lobby's memory.
        self._hasher = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
        self._threads = ThreadPoolExecutor(THREADS)
        self._queued = 0

    async def hash(self, password: str) -> str:
        if not MIN_LENGTH <= len(password) <= MAX_LENGTH:
            message = f"a password has {MIN_LENGTH} to {MAX_LENGTH} characters"
            raise Refusal(Reason.PASSWORD_INVALID, message, min=MIN_LENGTH, max=MAX_LENGTH)
        return await self._run(lambda: self._hasher.hash(_normalized(password)))

    async def matches(self, password: str, stored: str | None) -> bool:
        if stored is None:
            # This is as slow as a wrong password, so that timing tells nothing.
            await self._run(lambda: self._hasher.hash("no such account"))
            return False
        try:
            return await self._run(lambda: self._hasher.verify(stored, _normalized(password)))
        except VerificationError:
            return False

    async def _run(self, work: Callable[[], T]) -> T:
        if self._queued >= MAX_QUEUED:
            raise Refusal(Reason.OVERLOADED, "too many are signing in; try again in a moment")
        self._queued += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._queued -= 1


def _normalized(password: str) -> str:
    """Composes the accents, since keyboards differ in whether one is its own character."""
    return unicodedata.normalize("NFKC", password)
