"""Answers many callers' questions with one query, and keeps to one connection."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Generic, TypeVar

from paigow_runtime.tasks import BackgroundTasks

Question = TypeVar("Question", bound=Hashable)
Answer = TypeVar("Answer")


class Gathering(Generic[Question, Answer]):
    """A question never joins a query that is under way, so no answer is older than its asking."""

    def __init__(
        self, answer_all: Callable[[list[Question]], Awaitable[Sequence[Answer]]], most: int
    ) -> None:
        self._answer_all = answer_all
        self._most = most
        self._waiting: dict[Question, list[asyncio.Future[Answer]]] = {}
        self._tasks = BackgroundTasks()
        self._is_working = False

    async def ask(self, question: Question) -> Answer:
        answered: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(question, []).append(answered)
        if not self._is_working:
            self._is_working = True
            self._tasks.start(self._work())
        return await answered

    async def _work(self) -> None:
        while self._waiting:
            questions = list(itertools.islice(self._waiting, self._most))
            askers = [self._waiting.pop(question) for question in questions]
            try:
                answers = await self._answer_all(questions)
            except Exception as error:
                # Those behind would only wait to fail the same way.
                for future in itertools.chain(*askers, *self._waiting.values()):
                    if not future.done():
                        future.set_exception(error)
                self._waiting.clear()
            else:
                for futures, answer in zip(askers, answers, strict=True):
                    for future in futures:
                        if not future.done():
                            future.set_result(answer)
        self._is_working = False
