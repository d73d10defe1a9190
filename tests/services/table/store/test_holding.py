"""A busy replica holds back the events on which no consumer acts."""

from types import SimpleNamespace

import pytest

from paigow_api.v1.audit_pb2 import GetPositionsResponse, ListRangesRequest
from paigow_api.v1.events_pb2 import Event
from paigow_api.v1.internal_pb2 import ListHeadsRequest
from paigow_lobby.store import projection
from paigow_runtime.feed.records import HOLD_SECONDS
from paigow_settlement.domain.entries import MOVING_CHIPS
from paigow_table.engine.chain import Head
from paigow_table.engine.storage import Append
from paigow_table.feed.relay import Relay
from paigow_table.rpc.export import ExportApi
from paigow_table.store.holding import BUSY_TABLES, MAY_WAIT
from tests.support.bare_events import bare, bet


class Replica:
    """A log with one table, T, and a relay whose passes and clock a test controls."""

    def __init__(self, database, store):
        self.database, self.log = database, store.log
        self.heads = [Head()]
        self.published = []
        self._now = 1.0
        self.relay = Relay(store.relay, self, "", self)

    def monotonic(self):
        return self._now

    async def connect(self):
        pass

    async def publish(self, runs):
        self.published += [(run.first_seq, len(run.events)) for run in runs]

    async def get_busy(self):
        others = [f"A{number}" for number in range(BUSY_TABLES)]
        await self.log.commit([Append(id, Head(), [bet(id, Head(), 1)]) for id in others])

    async def play(self, *kinds):
        """Appends each event by itself, with a pass of the relay after it."""
        for kind in kinds:
            logged = bare("T", self.heads[-1], **{kind: {}})
            assert await self.log.commit([Append("T", self.heads[-1], [logged])])
            self.heads.append(logged.head)
            self.relay.note_change("T")
            await self.relay._publish_changes()

    async def wait(self, seconds):
        self._now += seconds
        await self.database.execute(
            "UPDATE heads SET held_until = held_until - make_interval(secs => $1),"
            " changed_at = changed_at - make_interval(secs => $1),"
            " changed_minute = date_trunc('minute', changed_at - make_interval(secs => $1))",
            seconds,
        )
        await self.relay._publish_changes()

    async def swept(self, within_seconds=None):
        """The head that a consumer is shown, if any."""
        request = ListHeadsRequest(page_token="S")
        if within_seconds:
            now_ms = (await self.log.page_of_heads(request)).now_ms
            request.changed_since_ms = now_ms - 1000 * within_seconds
        return [Head(head.seq, head.hash) for head in (await self.log.page_of_heads(request)).heads]


@pytest.fixture
async def replica(database, postgres):
    replica = Replica(database, postgres)
    await replica.play("table_opened")
    replica.published.clear()
    return replica


@pytest.mark.parametrize("kind", sorted(MAY_WAIT))
def test_no_consumer_acts_on_an_event_that_may_wait(kind):
    assert kind not in MOVING_CHIPS
    assert projection._change(Event(**{kind: {}})) is None


async def test_a_round_is_two_records_but_only_at_a_busy_replica(replica):
    await replica.play("player_ready", "player_ready")
    assert replica.published == [(2, 1), (3, 1)]
    await replica.get_busy()
    await replica.play("player_ready", "round_locked", "round_dealt")
    await replica.play("hand_submitted", "hand_submitted", "hand_submitted", "showdown")
    assert replica.published[2:] == [(4, 3), (7, 4)]


async def test_held_events_are_no_lag_and_go_when_the_first_has_waited_its_time(replica):
    await replica.get_busy()
    await replica.play("hand_submitted")
    await replica.wait(HOLD_SECONDS / 2)
    await replica.play("hand_submitted")
    assert (replica.published, replica.relay.lag_seconds()) == ([], 0)
    assert await replica.swept() == await replica.swept(within_seconds=10) == [replica.heads[1]]
    await replica.wait(HOLD_SECONDS / 2)
    assert replica.published == [(2, 2)]
    # A sweep must find them if that record is lost, though the last append was long before.
    assert await replica.swept(within_seconds=10) == [replica.heads[3]]


async def test_an_append_by_an_earlier_release_ends_a_hold(replica):
    await replica.get_busy()
    await replica.play("hand_submitted")
    await replica.database.execute("UPDATE heads SET seq = 3 WHERE table_id = 'T'")
    assert [head.seq for head in await replica.swept()] == [3]


@pytest.mark.parametrize(("posted", "goal"), [(0, 1), (2, 2), (9, 3)])
async def test_a_reconciliation_does_not_wait_for_held_events(replica, posted, goal):
    async def positions(*_, token):
        return GetPositionsResponse(positions={"T": {"seq": posted}})

    await replica.get_busy()
    await replica.play("hand_submitted", "hand_submitted")
    channel = SimpleNamespace(unary_unary=lambda *_, **__: None, unary_stream=lambda *_, **__: None)
    export = ExportApi(
        replica.database, None, None, SimpleNamespace(settlement=channel, call=positions), cut=True
    )
    pages = export.list_ranges(ListRangesRequest(), SimpleNamespace(token=""))
    *_, listed = [each async for page in pages for each in page.ranges]
    assert Head(listed.log_seq, listed.head) == replica.heads[goal]
