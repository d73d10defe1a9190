"""One Play stream, shared by all of a client's players and opened again when it breaks."""

import asyncio
import itertools
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import grpc

from paigow_api.errors import Reason, Refusal, invalid
from paigow_api.status import from_message, from_rpc_error
from paigow_api.v1.play_pb2 import Answer, Command, Identify, PlayRequest, PlayResponse, Unwatch
from paigow_api.v1.table_pb2 import WatchTableResponse

# A message past the services' limit of 256 KiB would end the stream for every player on it.
COMMANDS_PER_MESSAGE = 120
MAX_COMMAND_BYTES = 2048

OnUpdate = Callable[[WatchTableResponse], None]
OnAnswer = Callable[[Answer | Refusal], None]
"""It is given a refusal if the stream broke before the answer came."""


def client_closed() -> RuntimeError:
    return RuntimeError("the client is closed: use it inside its `async with`")


class PlayStream:
    def __init__(
        self, channel: grpc.aio.Channel, headers: tuple[tuple[str, str], ...] = ()
    ) -> None:
        play: Any = channel.stream_stream(
            "/paigow.v1.PlayService/Play", response_deserializer=PlayResponse.FromString
        )
        self._open = partial(play, metadata=headers)
        self._tags = itertools.count(1)
        self._identities = itertools.count(1)
        self._identified: dict[int, str] = {}
        self._retired: deque[int] = deque()
        self._answers: dict[int, OnAnswer] = {}
        self._watches: dict[int, OnUpdate] = {}
        self._outbox: list[bytes] = []
        """Each is a `PlayRequest` of one command. Encoded messages merge when they are joined."""
        self._has_commands = asyncio.Event()
        self._gathering: asyncio.TimerHandle | None = None
        self._connection: asyncio.Task[None] | None = None
        self.closed = False

    @property
    def unsent(self) -> int:
        return len(self._outbox)

    def new_identity(self) -> int:
        return next(self._identities)

    def retire(self, identity: int) -> None:
        """Frees an identity with the next command. A finalizer may call this."""
        self._retired.append(identity)

    def renew(self, identity: int, token: str) -> None:
        """Gives a new token to an identity that is in use, and so to its watches."""
        if identity in self._identified:
            self._identify(identity, token)

    async def send(
        self, identity: int, token: str, command: Command, on_update: OnUpdate | None = None
    ) -> Answer:
        """Makes one attempt at a command. A watch takes `on_update`, and returns when it ends."""
        answered: asyncio.Future[Answer | Refusal] = asyncio.get_running_loop().create_future()
        tag = self.start(identity, token, command, partial(_resolve, answered), on_update)
        try:
            answer = await answered
        finally:
            self.abandon(tag)
        if isinstance(answer, Refusal):
            raise client_closed() if self.closed else answer
        if answer.HasField("error"):
            raise from_message(answer.error)
        return answer

    def start(
        self,
        identity: int,
        token: str,
        command: Command,
        on_answer: OnAnswer,
        on_update: OnUpdate | None = None,
        *,
        gather_seconds: float = 0,
    ) -> int:
        """Sends a command with no task waiting for it, and returns the tag that it is given.

        For up to `gather_seconds` it waits for others to share its message.
        """
        if self.closed:
            raise client_closed()
        if command.ByteSize() > MAX_COMMAND_BYTES:
            raise invalid("command", f"is larger than {MAX_COMMAND_BYTES:,} bytes")
        if self._connection is None:
            self._connection = asyncio.create_task(self._connect())
        while self._retired:
            self._identify(self._retired.popleft(), "")
        self._identify(identity, token)
        tag = next(self._tags)
        self._answers[tag] = on_answer
        if on_update is not None:
            self._watches[tag] = on_update
        self._post(command, tag, identity, gather_seconds)
        return tag

    def abandon(self, tag: int) -> None:
        """Ends a watch, or stops waiting for an answer. After the answer it does nothing."""
        self._answers.pop(tag, None)
        if self._watches.pop(tag, None) is not None:
            self._post(Command(unwatch=Unwatch(tag=tag)))

    async def close(self) -> None:
        self.closed = True
        await self.hang_up()

    async def hang_up(self) -> None:
        """Ends the stream as if it had broken. Nothing may be sent meanwhile."""
        if (connection := self._connection) is not None:
            connection.cancel()
            await asyncio.wait([connection])
        # A task that is cancelled before it starts has answered nobody.
        self._reset(_lost())

    def _identify(self, identity: int, token: str) -> None:
        if self._identified.get(identity, "") != token:
            self._identified[identity] = token
            if not token:
                del self._identified[identity]
            self._post(Command(identify=Identify(access_token=token)), identity=identity)

    def _post(
        self, command: Command, tag: int = 0, identity: int = 0, gather_seconds: float = 0
    ) -> None:
        request = PlayRequest()
        copy = request.commands.add()
        copy.CopyFrom(command)
        copy.tag, copy.identity = tag, identity
        self._outbox.append(request.SerializeToString())
        if not gather_seconds:
            self._has_commands.set()
        elif self._gathering is None:
            self._gathering = asyncio.get_running_loop().call_later(gather_seconds, self._gathered)

    def _gathered(self) -> None:
        self._gathering = None
        if self._outbox:
            self._has_commands.set()

    async def _connect(self) -> None:
        call = self._open()
        writer = asyncio.create_task(self._write(call))
        failure = _lost()
        try:
            async for response in call:
                for delivery in response.deliveries[:]:
                    update = delivery.update
                    for tag in delivery.tags[:]:
                        if on_update := self._watches.get(tag):
                            on_update(update)
                for answer in response.answers[:]:
                    self._answer(answer.tag, answer)
        except grpc.aio.AioRpcError as error:
            # A write that races the break is reported as INTERNAL, though it is only a break.
            if error.code() != grpc.StatusCode.INTERNAL:
                failure = from_rpc_error(error)
        finally:
            writer.cancel()
            call.cancel()
            self._reset(failure)

    def _reset(self, failure: Refusal) -> None:
        self._connection = None
        self._identified.clear()
        self._outbox.clear()
        for tag in list(self._answers):
            self._answer(tag, Refusal(failure.reason, failure.message, **failure.metadata))

    def _answer(self, tag: int, answer: Answer | Refusal) -> None:
        if on_answer := self._answers.pop(tag, None):
            self._watches.pop(tag, None)
            on_answer(answer)

    async def _write(self, call: "grpc.aio.StreamStreamCall[bytes, PlayResponse]") -> None:
        while True:
            await self._has_commands.wait()
            commands = self._outbox[:COMMANDS_PER_MESSAGE]
            del self._outbox[:COMMANDS_PER_MESSAGE]
            if not self._outbox:
                self._has_commands.clear()
            try:
                await call.write(b"".join(commands))
            except (grpc.aio.AioRpcError, asyncio.InvalidStateError):
                return  # The reader reports why the stream ended.


def _lost() -> Refusal:
    return Refusal(Reason.UNAVAILABLE, "the connection to the table service was lost")


def _resolve(answered: asyncio.Future[Answer | Refusal], answer: Answer | Refusal) -> None:
    if not answered.done():
        answered.set_result(answer)
