"""A table whose cut waits longer than a game file may set.

A test that holds a lock open over a reload or a restart would otherwise race the real limit.
"""

from functools import partial

from paigow_api.v1.game_pb2 import TableRules
from paigow_lobby.store.schema import SCHEMA
from paigow_lobby.store.tables import Plan, Tables
from paigow_runtime.database import connected_to_schema
from tests.support.playing import seated

CUT_WAIT_MS = 300_000


async def open_patient_table(stack, host, **options):
    """Plans a copy of an ordinary table, which the lobby opens when its invitation is accepted."""
    ordinary = await host.create_table(**options)
    async with connected_to_schema(stack.database_url("lobby"), SCHEMA) as database:
        query = "SELECT rules FROM tables WHERE table_id = $1"
        rules = TableRules.FromString(await database.fetchval(query, ordinary.table_id))
        rules.cut_wait_ms = CUT_WAIT_MS
        plan = Plan(cause=None, created_by=host.id, rules=rules.SerializeToString())
        planned = await Tables(database, tables_per_player=2).record(plan)
    return await host.accept_invitation(planned.plan.invitation)


def seated_at_patient_table(stack, client, count=2):
    return seated(client, count, open_table=partial(open_patient_table, stack))
