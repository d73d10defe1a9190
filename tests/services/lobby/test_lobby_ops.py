from paigow_api.v1.access_pb2 import ROLE_OPERATOR
from paigow_api.v1.admin_pb2 import ActQuery
from paigow_lobby import ops
from paigow_runtime.admin.acts import NewAct, page_of_acts
from paigow_runtime.database import open_database
from paigow_runtime.tokens import Caller


async def test_an_act_is_recorded_once_with_no_lobby_running(database_url):
    database = await open_database(database_url, ops.SCHEMA, ops.MIGRATIONS)
    act = NewAct("keys", "token", "rotated", "routine", "request-1")
    for _ in range(2):
        await ops.record_act(database_url, Caller(ROLE_OPERATOR, "mai"), act)
    page = await page_of_acts(database, ActQuery())
    await database.close()
    assert [(a.operator, a.kind, a.detail) for a in page.acts] == [("mai", "keys", "rotated")]
