"""The Play stream: many players' commands and watches, through the RPCs' handlers."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from time import perf_counter
from typing import TYPE_CHECKING, Any, NamedTuple

from paigow_api.errors import Reason
from paigow_api.status import to_message
from paigow_api.v1.play_pb2 import Answer, Command, PlayRequest
from paigow_runtime.guard import Guard, Headers
from paigow_runtime.outages import as_refusal
from paigow_runtime.play.stream import METHOD_OF_KIND, ServedStream
from paigow_runtime.play.subscription import Subscription
from paigow_runtime.tasks import BackgroundTasks
from paigow_runtime.telemetry.metrics import CallMeter, meter_of
from paigow_runtime.tokens import Caller
from paigow_table.rpc.public import TableApi, watch_quota_key

if TYPE_CHECKING:
    from paigow_runtime.telemetry.tracer import Tracer

Handler = Callable[[Any, Caller], Awaitable[Any]]


class _Method(NamedTuple):
    meter: CallMeter
    handle: Handler


def _methods(api: TableApi, tracer: "Tracer | None") -> dict[str, _Method]:
    methods = {}
    for kind, method in METHOD_OF_KIND.items():
        handle = _traced(method.name, getattr(api, kind), tracer) if tracer else getattr(api, kind)
        methods[kind] = _Method(meter_of(method.name), handle)
    return methods


def _traced(name: str, handle: Handler, tracer: "Tracer") -> Handler:
    async def in_span(request: Any, caller: Caller) -> Any:
        with tracer.call(name, ""):
            return await handle(request, caller)

    return in_span


class PlayApi:
    def __init__(self, api: TableApi, guard: Guard, tracer: "Tracer | None" = None) -> None:
        self._api = api
        self._methods = _methods(api, tracer)
        self._guard = guard

    def play(self, requests: AsyncIterator[PlayRequest], headers: Headers) -> AsyncIterator[bytes]:
        return _Stream(self._api, self._methods, self._guard, headers).serve(requests)


class _Stream(ServedStream):
    def __init__(
        self, api: TableApi, methods: Mapping[str, _Method], guard: Guard, headers: Headers
    ) -> None:
        super().__init__(guard, headers)
        self._api = api
        self._methods = methods
        self._tasks = BackgroundTasks()

    def run(self, command: Command, kind: str, caller: Caller) -> None:
        self._guard.calls_at_once.take()
        self._tasks.start(self._handle(command, kind, caller))

    async def _handle(self, command: Command, kind: str, caller: Caller) -> None:
        (meter, handle), began = self._methods[kind], perf_counter()
        try:
            result = {kind: await handle(getattr(command, kind), caller)}
        except Exception as error:
            refusal = as_refusal(error)
            meter.refused(refusal.reason)
            result = {"error": to_message(refusal)}
        finally:
            meter.answered(began)
            self._guard.calls_at_once.give_back()
        self.finish(kind, Answer(tag=command.tag, **result))

    def watch(self, command: Command, caller: Caller, subscription: Subscription) -> None:
        self._api.watches.take(watch_quota_key(subscription))
        self._tasks.start(self._api.subscribe(command.watch_table, caller, subscription))

    def on_watch_ended(self, subscription: Subscription) -> None:
        self._api.watches.give_back(watch_quota_key(subscription))

    def count_refusal(self, kind: str, reason: Reason) -> None:
        self._methods[kind].meter.refused(reason)
