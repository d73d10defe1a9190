"""All that the services tell of the past, in a form that can be compared."""

from hashlib import sha256

from paigow_api.tree.leaves import origin_of
from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.audit_pb2_grpc import TableAuditServiceStub
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.settlement_pb2 import GetStatementRequest
from paigow_api.v1.settlement_pb2_grpc import SettlementServiceStub
from paigow_api.v1.table_pb2 import ListRoundsRequest
from paigow_api.v1.table_pb2_grpc import TableServiceStub
from paigow_tools.audit.format.export_parts import lines_of
from tests.support.club import call
from tests.support.trees import current_log, served_tree
from tests.tools.backup.operating import done

SMALL_PAGE = 7


async def export_lines(world, **selection):
    """Leaves out the manifest, which is dated."""
    rpc = TableAuditServiceStub(world.staff.channel).ExportLog
    request = pb.ExportLogRequest(selection=pb.Selection(**selection), format=2)
    parts = [part async for part in world.staff.stream(rpc, request)]
    assert parts.pop().manifest
    return [line for part in parts for line in lines_of(part)]


async def statement(player):
    rpc = SettlementServiceStub(player.connection.channel).GetStatement
    request = GetStatementRequest(page_size=SMALL_PAGE)
    return [line async for line in player.paged(rpc, request, "lines")]


async def rounds(player, table_id):
    rpc = TableServiceStub(player.connection.channel).ListRounds
    request = ListRoundsRequest(table_id=table_id, page_size=SMALL_PAGE)
    return [each async for each in player.paged(rpc, request, "rounds")]


async def events(world, table_id):
    found = []
    while page := (
        await call(world.auditor, "ReadEvents", table_id=table_id, after_seq=len(found), limit=33)
    ).run.events:
        found += page
    return found


async def sourced_leaves(world, origin, size):
    found, minted = [], 0
    while len(found) < size:
        page = await call(
            world.auditor, "ReadLeaves", origin=origin, start=len(found), minted_before=minted
        )
        found += page.leaves
        minted += sum(leaf.HasField("minted") for leaf in page.leaves)
    return found


async def proofs(world, log, epoch):
    wanted = [
        {"table_id": event.table_id, "seq": event.seq, "hash": sha256(encoded).digest()}
        for encoded in log
        if (event := Event.FromString(encoded)).WhichOneof("kind") in ("showdown", "table_closed")
    ]
    answer = await call(
        world.client, "ProveEvents", events=wanted, known_origin=origin_of(epoch), known_size=5
    )
    assert all(proof.hashes for proof in answer.proofs)
    return answer


async def everything(world):
    note, leaves = await served_tree(await current_log(world.stack))
    origin, size, _ = note.checkpoint
    first, data = world.players[0], ("--data", world.stack.data)
    status = await world.auditor.settlement_status()
    found = {
        "tiles": leaves,
        "followed": await sourced_leaves(world, origin, size),
        "export": await export_lines(world),
        "window": await export_lines(world, since_ms=world.marks[0], until_ms=world.marks[1]),
        "totals": (status.rounds_settled, status.ledger_total),
        "audit rounds": await done("audit", "rounds", "--player", first.id, *data),
        "audit statement": await done("audit", "statement", "--player", first.id, *data),
        "reconcile": await done("audit", "reconcile", *data),
    }
    for player in world.players:
        found["statement", player.id] = await statement(player)
        found["balance", player.id] = await player.balance()
    for id in world.table_ids:
        found["events", id] = log = await events(world, id)
        found["proofs", id] = await proofs(world, log, origin.partition("/")[2])
        found["rounds", id] = await rounds(first, id)
        found["round", id] = await call(first, "GetRound", reference=f"{id}-2")
        found["inspected", id] = await call(world.operator, "InspectRound", reference=f"{id}-1")
        found["stretch", id] = await call(
            world.auditor,
            "ReadStretches",
            stretches=[{"table_id": id, "first_seq": 9, "last_seq": 70}],
        )
    return found
