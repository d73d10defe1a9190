"""One client's Play stream: its identities, its watches, its limits, and what waits to be sent."""

import asyncio
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncGenerator, AsyncIterator
from typing import NamedTuple

from paigow_api.errors import Reason, Refusal, invalid
from paigow_api.status import to_message
from paigow_api.v1 import table_pb2
from paigow_api.v1.play_pb2 import Answer, Command, PlayRequest
from paigow_runtime.guard import ANYONE, Guard, Headers, allowed_roles, bearer_token
from paigow_runtime.limits import limit_reached
from paigow_runtime.play.encoding import answer_part, delivery_part, packed
from paigow_runtime.play.subscription import Subscription, Update
from paigow_runtime.rpc import snake_case
from paigow_runtime.tokens import Caller

MAX_COMMANDS_PER_MESSAGE = 1000
MAX_UNANSWERED = 2000
MAX_IDENTITIES = 20_000
# These are answered once other players have cut, whose commands may still be unread on this stream.
WAIT_FOR_OTHERS = frozenset({"deal", "cut"})

METHOD_OF_KIND = {
    snake_case(method.name): method
    for method in table_pb2.DESCRIPTOR.services_by_name["TableService"].methods
}
_ROLES = {kind: allowed_roles(method) for kind, method in METHOD_OF_KIND.items()}


class _Watch(NamedTuple):
    identity: int
    subscription: Subscription


class ServedStream(ABC):
    """Serves one stream, and gives a subclass each command once its caller has been admitted."""

    def __init__(self, guard: Guard, headers: Headers) -> None:
        self._guard = guard
        self._callers: dict[int, Caller | None] = {0: guard.read_token(bearer_token(headers))}
        """An identity whose token was refused has None."""
        # A gateway's stream has all its clients' identities, and it has limited each client.
        self._is_from_gateway = guard.is_service(headers)
        self._watches: dict[int, _Watch] = {}
        self._watches_with_news: set[int] = set()
        self._answers: list[bytes] = []
        self._running = 0
        self._waiting_for_others = 0
        self._woken = asyncio.Event()
        self._drained: asyncio.Future[None] | None = None

    @abstractmethod
    def run(self, command: Command, kind: str, caller: Caller) -> None:
        """Starts a command. It must raise a refusal, or have `finish` called later."""

    @abstractmethod
    def watch(self, command: Command, caller: Caller, subscription: Subscription) -> None:
        """Starts a watch. It must raise a refusal, or have the subscription fed."""

    @abstractmethod
    def count_refusal(self, kind: str, reason: Reason) -> None: ...

    def on_identity_changed(self, identity: int, token: str) -> None:  # noqa: B027
        """Hears an identity's new token, which is empty if it was freed or refused."""

    def on_watch_ended(self, subscription: Subscription) -> None:  # noqa: B027
        """Hears of the end of each `watch` that did not raise, once."""

    def finish(self, kind: str, answer: Answer) -> None:
        self._running -= 1
        self._waiting_for_others -= kind in WAIT_FOR_OTHERS
        self._answer(answer)

    async def serve(self, requests: AsyncIterator[PlayRequest]) -> AsyncGenerator[bytes]:
        """Yields encoded `PlayResponse`s, until the client has finished and has every answer."""
        reader = asyncio.create_task(self._read(requests))
        reader.add_done_callback(lambda _: self._woken.set())
        try:
            while not (reader.done() and (reader.exception() or self._is_idle)):
                await self._woken.wait()
                if self._running:
                    # Commands that were just committed finish, and share their update's message.
                    await asyncio.sleep(0)
                self._woken.clear()
                for response in self._responses():
                    yield response
            reader.result()
        finally:
            reader.cancel()
            self._close()

    @property
    def _is_idle(self) -> bool:
        return not (self._running or self._answers or self._watches)

    @property
    def _backlog(self) -> int:
        return self._running - min(self._waiting_for_others, MAX_IDENTITIES) + len(self._answers)

    async def _read(self, requests: AsyncIterator[PlayRequest]) -> None:
        async for request in requests:
            if len(request.commands) > MAX_COMMANDS_PER_MESSAGE:
                raise invalid("commands", f"has more than {MAX_COMMANDS_PER_MESSAGE:,}")
            for command in request.commands[:]:
                kind = command.WhichOneof("kind") or ""
                try:
                    self._start(command, kind)
                except Refusal as refusal:
                    if kind in METHOD_OF_KIND:
                        self.count_refusal(kind, refusal.reason)
                    self._answer(Answer(tag=command.tag, error=to_message(refusal)))
            # A client that sends without reading is slowed by gRPC's flow control.
            while self._backlog > MAX_UNANSWERED:
                self._drained = asyncio.get_running_loop().create_future()
                await self._drained

    def _start(self, command: Command, kind: str) -> None:
        if roles := _ROLES.get(kind):
            caller = self._caller(command.identity)
            self._guard.admit(caller, roles)
            if kind == "watch_table":
                self._watch(command, caller)
            else:
                self.run(command, kind, caller)
                self._running += 1
                self._waiting_for_others += kind in WAIT_FOR_OTHERS
        elif kind == "identify":
            self._identify(command.identity, command.identify.access_token)
            self._answer(Answer(tag=command.tag))
        elif kind == "unwatch":
            if watch := self._watches.get(command.unwatch.tag):
                watch.subscription.end()
            self._answer(Answer(tag=command.tag))
        else:
            raise invalid("kind", "is missing, or newer than this service")

    def _identify(self, identity: int, token: str) -> None:
        self._callers.pop(identity, None)
        try:
            if token:
                if len(self._callers) >= MAX_IDENTITIES and not self._is_from_gateway:
                    raise limit_reached("identities on a stream", MAX_IDENTITIES)
                self._callers[identity] = None
                self._callers[identity] = caller = self._guard.read_token(token)
                self._guard.require_current(caller)
        finally:
            self.on_identity_changed(identity, token if self._callers.get(identity) else "")

    def _caller(self, identity: int) -> Caller:
        caller = self._callers.get(identity, ANYONE)
        if caller is None:
            raise Refusal(Reason.TOKEN_INVALID, "this token is not valid; sign in again")
        return caller

    def _watch(self, command: Command, caller: Caller) -> None:
        tag = command.tag
        if tag in self._watches:
            raise invalid("tag", "names a watch that has not ended")

        def wake() -> None:
            self._watches_with_news.add(tag)
            self._woken.set()

        subscription = Subscription(caller.id, command.watch_table, wake)
        self.watch(command, caller, subscription)
        self._watches[tag] = _Watch(command.identity, subscription)

    def _answer(self, answer: Answer) -> None:
        self._answers.append(answer_part(answer))
        self._woken.set()

    def _responses(self) -> list[bytes]:
        tags_of: defaultdict[Update, list[int]] = defaultdict(list)
        with_news, self._watches_with_news = self._watches_with_news, set()
        for tag in with_news & self._watches.keys():
            for update in self._take(tag):
                tags_of[update].append(tag)
        parts = [delivery_part(tags, update.encoded) for update, tags in sorted(tags_of.items())]
        parts += self._answers
        self._answers.clear()
        if self._drained is not None and not self._drained.done():
            self._drained.set_result(None)
        return packed(parts)

    def _take(self, tag: int) -> list[Update]:
        identity, subscription = self._watches[tag]
        try:
            caller = self._caller(identity)
            if caller.id != subscription.player:
                raise Refusal(Reason.NOT_ALLOWED, "this watch was begun with another's token")
            self._guard.require_current(caller)
        except Refusal as refusal:
            subscription.end()
            self._forget(tag, refusal)
            return []
        updates = subscription.take()
        if subscription.finished:
            self._forget(tag, subscription.failure)
        return updates

    def _forget(self, tag: int, failure: Refusal | None) -> None:
        self.on_watch_ended(self._watches.pop(tag).subscription)
        error = to_message(failure) if failure else None
        self._answers.append(answer_part(Answer(tag=tag, error=error)))

    def _close(self) -> None:
        """Ends the watches. Commands run to their end, as they would after a lost unary call."""
        for tag, watch in list(self._watches.items()):
            watch.subscription.end()
            self._forget(tag, None)
        for identity in self._callers:
            self.on_identity_changed(identity, "")
