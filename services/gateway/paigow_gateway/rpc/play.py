"""Merges a gRPC client's Play stream with everyone else's, onto one for each table replica.

gRPC's cost is by the message, so this spares a replica six messages for each move.
"""

from functools import partial

from paigow_api.errors import Reason, Refusal
from paigow_api.status import from_message, to_message
from paigow_api.v1.play_pb2 import Answer, Command
from paigow_api.v1.table_pb2 import WatchTableResponse
from paigow_gateway.cluster.replicas import TableReplicas
from paigow_gateway.cluster.update_encoder import UpdateEncoder
from paigow_runtime.guard import Guard, Headers
from paigow_runtime.play.stream import ServedStream
from paigow_runtime.play.subscription import Subscription, Update, next_order
from paigow_runtime.telemetry.metrics import meter_of
from paigow_runtime.tokens import Caller

OWN_REFUSALS = meter_of("gateway")


def as_queued(update: WatchTableResponse) -> Update:
    return Update(next_order(), update.SerializeToString())


class MergedStream(ServedStream):
    def __init__(
        self,
        replicas: TableReplicas,
        encoder: UpdateEncoder[Update],
        guard: Guard,
        headers: Headers,
    ) -> None:
        super().__init__(guard, headers)
        self._replicas = replicas
        self._encoder = encoder
        self._identities: dict[int, int] = {}
        """Maps the client's identities to those that the replicas know."""

    def run(self, command: Command, kind: str, caller: Caller) -> None:
        stream = self._replicas.stream_for(getattr(command, kind))
        on_answer = partial(self._answered, kind, command.tag)
        stream.start(self._identity(command), caller.token, command, on_answer)

    def _answered(self, kind: str, tag: int, answer: Answer | Refusal) -> None:
        if isinstance(answer, Refusal):
            OWN_REFUSALS.refused(answer.reason)
            answer = Answer(error=to_message(answer))
        answer.tag = tag
        self.finish(kind, answer)

    def watch(self, command: Command, caller: Caller, subscription: Subscription) -> None:
        stream, encoded = self._replicas.stream_for(command.watch_table), self._encoder.encoded
        tag = stream.start(
            self._identity(command),
            caller.token,
            command,
            partial(_end, subscription),
            lambda update: subscription.push(encoded(update)),
        )
        subscription.on_end = partial(stream.abandon, tag)
        subscription.start()

    def _identity(self, command: Command) -> int:
        if (identity := self._identities.get(command.identity)) is None:
            identity = self._identities[command.identity] = self._replicas.new_identity()
        return identity

    def on_identity_changed(self, identity: int, token: str) -> None:
        if identity in self._identities:
            self._replicas.renew(self._identities[identity], token)
            if not token:
                del self._identities[identity]

    def count_refusal(self, kind: str, reason: Reason) -> None:
        OWN_REFUSALS.refused(reason)


def _end(subscription: Subscription, answer: Answer | Refusal) -> None:
    if isinstance(answer, Refusal):
        subscription.end(answer)
    else:
        subscription.end(from_message(answer.error) if answer.HasField("error") else None)
