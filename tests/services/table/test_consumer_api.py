"""What a replica tells outside consumers in the moment after a restore."""

from paigow_api import Reason
from paigow_api.v1.audit_pb2 import ListLastEventsRequest, ReadEventsRequest
from paigow_table.feed.activity import Activity
from paigow_table.rpc.consumers import ConsumerApi
from paigow_table.rpc.internal import LogApi
from paigow_table.store.log import PostgresLog
from tests.support.playing import refused


async def test_a_replica_of_an_old_epoch_puts_its_name_to_nothing(database):
    log = PostgresLog(database)
    api = ConsumerApi(LogApi(log, "before the restore", Activity()), log)
    with refused(Reason.UNAVAILABLE):
        await api.read_events(ReadEventsRequest(table_id="00000000"), None)
    with refused(Reason.UNAVAILABLE):
        await api.list_last_events(ListLastEventsRequest(), None)
