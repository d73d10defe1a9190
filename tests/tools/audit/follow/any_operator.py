"""The follower's RPCs on a real database, under an operator who will log and sign anything."""

from contextlib import asynccontextmanager
from functools import partial

import grpc
from google.protobuf.message_factory import GetMessageClass

from paigow_api.tree.leaves import minted_leaf
from paigow_api.tree.notes import Note
from paigow_api.v1 import audit_pb2, follow_pb2
from paigow_api.v1.internal_pb2 import ListMintedResponse
from paigow_table.engine.chain import Logged
from paigow_table.engine.storage import Append
from paigow_table.feed.activity import Activity
from paigow_table.rpc.consumers import ConsumerApi
from paigow_table.rpc.follow import FollowApi
from paigow_table.rpc.internal import LogApi
from paigow_table.store.epochs import replace_epoch
from paigow_table.store.log import PostgresLog
from paigow_table.tree.store import Leaf, TreeStore
from tests.support.trees import documented_leaf
from tests.tools.audit.made_logs import OPERATOR, chained


def leaves_of(events):
    log = chained(events)
    return [
        Leaf(e.table_id, e.seq, e.showdown.round, documented_leaf(log[0], e.showdown.round, data))
        for e, data in zip(events, log, strict=True)
        if e.WhichOneof("kind") in ("showdown", "table_closed")
    ]


def leaf_of(entry):
    return Leaf("", entry.entry_id, 0, minted_leaf(entry))


class Operator:
    """Its ledger has posted nothing."""

    def __init__(self, database):
        self.database, self.log, self.store = database, PostgresLog(database), TreeStore(database)
        self.minted = []
        self.fails_to_read_events = False

    async def record(self, events):
        """Logs those of a table's events that are new, and returns their leaves."""
        head = await self.log.head(table_id := events[0].table_id)
        entries = list(map(Logged.decode, chained(events)[head.seq :]))
        assert await self.log.commit([Append(table_id, head, entries)])
        return [leaf for leaf in leaves_of(events) if leaf.seq > head.seq]

    async def sign(self, leaves=(), *, signer=OPERATOR, filling=False):
        await self.store.begin(epoch := await self.log.epoch())
        tree = await self.store.read(epoch)
        minted = tree.minted + sum(not leaf.table_id for leaf in leaves)
        tree = await self.store.extend(tree._replace(filling=filling, minted=minted), leaves)
        await self.store.publish(tree, Note.signed(tree.checkpoint, [signer]))
        return tree

    async def tamper(self, statement, *arguments):
        async with self.database.transaction() as connection:
            await connection.execute("SET LOCAL session_replication_role = replica")
            await connection.execute(statement, *arguments)

    async def forget_log(self):
        await self.tamper("TRUNCATE events, heads")

    async def forget_tree(self):
        await self.tamper("TRUNCATE trees, leaves, tile_hashes")

    async def restore(self):
        await replace_epoch(self.database, None)

    async def list_minted(self, request):
        return ListMintedResponse(entries=self.minted[request.after :])

    async def get_positions(self, request, caller):
        return audit_pb2.GetPositionsResponse()

    async def _as_consumer_api(self, name, request, caller):
        if self.fails_to_read_events:
            await caller.abort(grpc.StatusCode.INTERNAL)
        api = ConsumerApi(LogApi(self.log, await self.log.epoch(), Activity()), self.log)
        return await getattr(api, name)(request, caller)

    @asynccontextmanager
    async def serving(self):
        """Yields its address."""
        audit, follow = (each.DESCRIPTOR.services_by_name for each in (audit_pb2, follow_pb2))
        log, consumer = audit["TableAuditService"], partial(partial, self._as_consumer_api)
        server = grpc.aio.server()
        for service, name, handler in (
            (
                follow["FollowService"],
                "ReadLeaves",
                FollowApi(self.database, self.list_minted).read_leaves,
            ),
            (log, "ReadEvents", consumer("read_events")),
            (log, "ListLastEvents", consumer("list_last_events")),
            (audit["SettlementAuditService"], "GetPositions", self.get_positions),
        ):
            asked = GetMessageClass(service.methods_by_name[name].input_type)
            method = grpc.unary_unary_rpc_method_handler(
                handler, asked.FromString, lambda answer: answer.SerializeToString()
            )
            generic = grpc.method_handlers_generic_handler(service.full_name, {name: method})
            server.add_generic_rpc_handlers([generic])
        port = server.add_insecure_port("127.0.0.1:0")
        await server.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            await server.stop(None)
