import json

from paigow_api import Client, Reason
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.settlement_pb2 import ReleaseTableRequest
from tests.support.command_line import paigow
from tests.support.playing import play_round, query, refused, seated, staff_token
from tests.support.waiting import eventually


async def overpay_last_round(stack, table_id):
    """Writes, as the database's administrator, what a faulty table service might have logged."""
    last = "table_id = $1 AND showdown_of = 1"
    url = stack.admin_database_url
    (row,) = await query(url, f"SELECT data FROM paigow_table.events WHERE {last}", table_id)
    event = Event.FromString(row["data"])
    event.showdown.hands[0].chips += 5
    event.showdown.hands[1].chips -= 5
    await query(url, "ALTER TABLE paigow_table.events DISABLE TRIGGER append_only")
    statement = f"UPDATE paigow_table.events SET data = $2 WHERE {last}"
    await query(url, statement, table_id, event.SerializeToString())
    return event


async def test_an_operator_lists_a_quarantined_round_and_releases_it(start_stack):
    async with start_stack() as stack, Client(stack.address) as client:
        async with seated(client) as ((ann, _), tables):
            await stack.stop("settlement")
            await play_round(tables)
            event = await overpay_last_round(stack, tables[0].id)
            await stack.start("settlement")
        operator = client.with_token(staff_token(stack, "operator"))

        async def is_held():
            return (await operator.settlement_status()).holds

        await eventually(is_held)
        status, output = await paigow("admin", "quarantine", "--data", stack.data, "--json")
        (hold,) = json.loads(output)["holds"]
        assert (status, hold["table_id"], hold["seq"]) == (1, event.table_id, event.seq)
        assert hold["cause"].startswith("round 1: it pays")
        with refused(Reason.NOT_QUARANTINED):
            wrong = ReleaseTableRequest(table_id=event.table_id, seq=event.seq - 1)
            await operator.call(client.settlement.ReleaseTable, wrong)

        release = "--release", event.table_id, event.seq
        ended = await paigow("admin", "quarantine", "--data", stack.data, *release)
        assert ended == (0, "No table is quarantined.\n")
        assert (await ann.balance()).winnings == event.showdown.hands[0].chips
        statement = "SELECT released_by FROM paigow_settlement.releases"
        assert (await query(stack.admin_database_url, statement))[0][0] == "local operator"
