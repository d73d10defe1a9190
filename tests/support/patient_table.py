"""A table whose cut waits longer than a game file may set.

A test that holds a lock open over a reload or a restart would otherwise race the real limit.
"""

import secrets
from functools import partial

from paigow_api.log import TABLE_ID_LENGTH
from paigow_api.v1.game_pb2 import TableRules
from paigow_runtime.ids import new_id
from tests.support.playing import query, seated

CUT_WAIT_MS = 300_000
RULES = "SELECT rules FROM paigow_lobby.tables WHERE table_id = $1"
PLAN = """
    INSERT INTO paigow_lobby.tables
        (table_id, created_by, invitation, rules, title, private, fingerprint)
    VALUES ($1, $2, $3, $4, '', false, '')
"""


async def open_patient_table(stack, host, **options):
    """Plans a copy of an ordinary table, which the lobby opens when its invitation is accepted."""
    url, ordinary = stack.database_url("lobby"), await host.create_table(**options)
    ((encoded,),) = await query(url, RULES, ordinary.table_id)
    rules = TableRules.FromString(encoded)
    rules.cut_wait_ms = CUT_WAIT_MS
    invitation = secrets.token_urlsafe()
    await query(url, PLAN, new_id(TABLE_ID_LENGTH), host.id, invitation, rules.SerializeToString())
    return await host.accept_invitation(invitation)


def seated_at_patient_table(stack, client, count=2):
    return seated(client, count, open_table=partial(open_patient_table, stack))
