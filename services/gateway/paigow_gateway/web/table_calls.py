"""Carries browsers' table commands and watches on the Play streams, with no task for any."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from google.protobuf import message_factory

from paigow_api.errors import Refusal
from paigow_api.retries import ATTEMPT_SECONDS
from paigow_api.status import from_message
from paigow_api.stream import PlayStream
from paigow_api.v1.play_pb2 import Answer, Command
from paigow_api.v1.table_pb2 import WatchTableResponse
from paigow_gateway.cluster.replicas import TableReplicas
from paigow_gateway.cluster.update_encoder import UpdateEncoder
from paigow_gateway.web import frames
from paigow_gateway.web.upstream import Browser
from paigow_runtime.limits import Capacity
from paigow_runtime.outages import as_refusal
from paigow_runtime.play.encoding import answer_part, deliverer
from paigow_runtime.play.stream import METHOD_OF_KIND, WAIT_FOR_OTHERS

GATHER_SECONDS = 0.015
# At fewer, a command would mostly wait alone.
BUSY_COMMANDS_PER_SECOND = 100

Send = Callable[[str | bytes], None]


class _Kind(NamedTuple):
    name: str
    request: Any


KINDS = {
    f"TableService/{method.name}": _Kind(kind, message_factory.GetMessageClass(method.input_type))
    for kind, method in METHOD_OF_KIND.items()
    if kind in Command.DESCRIPTOR.fields_by_name
}


def _bytes_and_has_review(update: WatchTableResponse) -> tuple[bytes, bool]:
    return update.SerializeToString(), update.HasField("review")


class TableCalls:
    def __init__(
        self,
        replicas: TableReplicas,
        calls_at_once: Capacity,
        after_showdown: Callable[[Browser], None],
    ) -> None:
        self._replicas = replicas
        self._calls_at_once = calls_at_once
        self._after_showdown = after_showdown
        self._as_json = UpdateEncoder(frames.message_json).encoded
        self._as_binary = UpdateEncoder(_bytes_and_has_review).encoded
        self._counted_since, self._counted, self._gather_seconds = time.monotonic(), 0, 0.0

    def start(
        self, browser: Browser, number: int, call: frames.Call, send: Send, end: Send
    ) -> "TableCall":
        """Starts a call of `KINDS`. Updates go to `send`, and its last frame to `end`."""
        kind, request_class = KINDS[call.name]
        command = Command(**{kind: call.message(request_class)})
        stream = self._replicas.stream_for(getattr(command, kind))
        self._replicas.renew(browser.identity, call.token)
        on_update, capacity = None, None
        if kind == "watch_table":
            command.watch_table.brief |= call.binary
            on_update = self._sender_of_updates(browser, number, call.binary, send)
        elif kind not in WAIT_FOR_OTHERS:
            # Those wait for other players' shares, which they must not crowd out. The socket's own
            # limit and the table's bound them.
            capacity = self._calls_at_once
        started = TableCall(stream, number, kind, call.binary, end, capacity)
        try:
            started.tag = stream.start(
                browser.identity,
                call.token,
                command,
                started.on_answer,
                on_update,
                gather_seconds=self._pace(),
            )
        except Exception:
            started.cancel()
            raise
        return started

    def _pace(self) -> float:
        """Counts a command, and says how long it may wait to share a message and a commit."""
        self._counted += 1
        if (elapsed := time.monotonic() - self._counted_since) >= 1:
            is_busy = self._counted > BUSY_COMMANDS_PER_SECOND * elapsed
            self._gather_seconds = GATHER_SECONDS if is_busy else 0
            self._counted_since, self._counted = self._counted_since + elapsed, 0
        return self._gather_seconds

    def _sender_of_updates(
        self, browser: Browser, number: int, binary: bool, send: Send
    ) -> Callable[[WatchTableResponse], None]:
        if not binary:
            return lambda update: send(frames.update(number, self._as_json(update)))
        return partial(self._send_update, browser, deliverer(number), send)

    def _send_update(
        self,
        browser: Browser,
        delivery_of: Callable[[bytes], bytes],
        send: Send,
        update: WatchTableResponse,
    ) -> None:
        encoded, has_review = self._as_binary(update)
        send(delivery_of(encoded))
        if has_review:
            self._after_showdown(browser)


class TableCall:
    """A call that has been sent. It holds its place in `capacity` until it ends."""

    __slots__ = ("_binary", "_capacity", "_end", "_kind", "_number", "_stream", "_timer", "tag")

    def __init__(
        self,
        stream: PlayStream,
        number: int,
        kind: str,
        binary: bool,
        end: Send,
        capacity: Capacity | None,
    ) -> None:
        if capacity is not None:
            capacity.take()
        self.tag = 0
        self._stream, self._number, self._kind = stream, number, kind
        self._binary, self._end, self._capacity = binary, end, capacity
        self._timer = None
        if kind != "watch_table":
            self._timer = asyncio.get_running_loop().call_later(ATTEMPT_SECONDS, self._time_out)

    def cancel(self) -> None:
        self._stream.abandon(self.tag)
        if self._timer is not None:
            self._timer.cancel()
        if self._capacity is not None:
            self._capacity.give_back()
        self._timer = self._capacity = None

    def on_answer(self, answer: Answer | Refusal) -> None:
        self.cancel()
        self._end(self._frame(answer))

    def _time_out(self) -> None:
        self.on_answer(as_refusal(TimeoutError()))

    def _frame(self, answer: Answer | Refusal) -> str | bytes:
        if isinstance(answer, Refusal):
            return frames.error(self._number, answer)
        if answer.HasField("error"):
            return frames.error(self._number, from_message(answer.error))
        if self._binary:
            answer.tag = self._number
            return answer_part(answer)
        if self._kind == "watch_table":
            return frames.response(self._number, "{}")
        return frames.response(self._number, frames.message_json(getattr(answer, self._kind)))
