"""The ledger and its feed on real Postgres, with logs made by the pure table."""

import asyncio
from functools import partial

import asyncpg
import pytest

from paigow_api import Reason
from paigow_api.v1.access_pb2 import ROLE_PLAYER, ROLE_SERVICE
from paigow_api.v1.events_pb2 import Event, EventRun
from paigow_api.v1.internal_pb2 import BuyInRequest, CheckEventsResponse
from paigow_api.v1.settlement_pb2 import (
    ENTRY_KIND_REFILL,
    ENTRY_KIND_REFUND,
    ClaimRefillRequest,
    GetBalanceRequest,
)
from paigow_runtime.database import open_database
from paigow_runtime.feed.follower import LOG_END, Follower
from paigow_runtime.feed.records import Record, sealed_record
from paigow_runtime.feed.sweep import Sweep
from paigow_runtime.keys import Keyring
from paigow_runtime.outages import retry_while_unavailable
from paigow_runtime.shards import SHARDS
from paigow_runtime.tokens import Caller
from paigow_settlement import main
from paigow_settlement.domain import entries
from paigow_settlement.domain.entries import Entry, Posting
from paigow_settlement.rpc.wallets import WalletsApi
from paigow_settlement.settings import SettlementSettings
from paigow_settlement.store import ledger
from paigow_settlement.store.minted import minted_after
from paigow_settlement.store.projection import LedgerProjection
from paigow_settlement.store.starting_offers import StartingOffers
from paigow_settlement.store.totals import ledger_totals, mend_totals
from paigow_settlement.store.wallets import Wallets
from paigow_table import ops as table_ops
from paigow_table.domain import commands
from paigow_table.engine.chain import Head, Logged
from paigow_table.engine.storage import Append
from paigow_table.feed.activity import Activity
from paigow_table.rpc.internal import LogApi
from paigow_table.store.log import PostgresLog
from tests.support.playing import refused
from tests.support.pure_table import PureTable

KEYS = Keyring("test", {"test": b"s" * 32})
SERVICE = Caller(ROLE_SERVICE)


class Books:
    """Settlement, reading a real log through the table service's handlers."""

    def __init__(self, database, log, epoch):
        self.database, self.log, self.epoch = database, log, epoch
        self.follower = Follower(database, LedgerProjection(), self, KEYS)
        settings = SettlementSettings.model_construct()
        self.joined_us = {}
        self.offers = StartingOffers(database, self.joined_at)
        wallets = Wallets(database, self.offers)
        self.wallets = WalletsApi(wallets, self.follower, settings)

    async def joined_at(self, player):
        return self.joined_us[player]

    def log_api(self):
        return LogApi(self.log, self.epoch, Activity())

    async def read_log(self, request):
        return (await self.log_api().read_log(request, SERVICE)).run

    async def list_heads(self, request):
        return await self.log_api().list_heads(request, SERVICE)

    async def check_events(self, request):
        # Most tests store no log, and have every record of this epoch believed.
        return CheckEventsResponse(epoch=self.epoch)

    async def buy_in(self, table_id, seq, player, amount, or_less=False):
        request = BuyInRequest(
            table_id=table_id, buy_in=seq, player_id=player, amount=amount, or_less=or_less
        )
        return (await self.wallets.buy_in(request, SERVICE)).amount

    async def table_with_rounds(self, table_id, rounds, players=("ann", "bob")):
        table = PureTable(table_id, no_waits=True)
        for player in players:
            await self.buy_in(table_id, table.state.seq + 1, player, 5000)
            table.sit(player, chips=5000)
        for _ in range(rounds):
            table.play(players[0])
        return table

    async def store(self, table):
        assert await self.log.commit([Append(table.state.id, Head(), table.log)])

    def record(self, table, first, last, epoch=None, keys=KEYS):
        events = [logged.encoded for logged in table.log[first - 1 : last]]
        epoch = epoch or self.epoch
        run = EventRun(epoch=epoch, table_id=table.state.id, first_seq=first, events=events)
        return sealed_record(run, keys)

    async def balance(self, player):
        answer = await self.wallets.get_balance(GetBalanceRequest(), Caller(ROLE_PLAYER, player))
        return answer.balance

    async def cursor(self, table):
        query = "SELECT * FROM cursors WHERE table_id = $1"
        return await self.database.fetchrow(query, table.state.id)

    async def assert_settled(self, table):
        cursor = await self.cursor(table)
        assert (cursor["seq"], cursor["hold"]) == (table.state.seq, None)
        for player, seat in table.state.seats.items():
            balance = await self.balance(player)
            assert (balance.stacks, balance.escrow) == (seat.stack, 0)
            assert balance.rounds == table.state.rounds_dealt


@pytest.fixture
async def books(database_url):
    log_database = await open_database(database_url, "paigow_table", table_ops.MIGRATIONS)
    database = await open_database(database_url, "paigow_settlement", main.MIGRATIONS)
    log = PostgresLog(log_database)
    books = Books(database, log, await log.epoch())
    await books.offers.offer(100_000)
    yield books
    await database.close()
    await log_database.close()


def rewrite_last(table, change):
    event = Event.FromString(table.log.pop().encoded)
    change(event)
    table.log.append(Logged.chain(event, table.log[-1].head))


async def test_postgres_refuses_what_would_break_the_books(books):
    await books.balance("ann")
    unbalanced = (Posting("ann", "wallet", 5), Posting("", "mint", -4))
    overdrawn = (Posting("ann", "wallet", -100_001), Posting("ann", "escrow", 100_001))
    for postings in (unbalanced, overdrawn):
        with pytest.raises(asyncpg.CheckViolationError):
            async with books.database.transaction() as connection:
                await ledger.post(connection, [Entry(ENTRY_KIND_REFUND, 0, postings, "T")])
    for statement in ("UPDATE postings SET amount = 0", "DELETE FROM entries", "TRUNCATE postings"):
        with pytest.raises(asyncpg.InsufficientPrivilegeError):
            await books.database.execute(statement)
    assert (await books.balance("ann")).total == 100_000


async def test_postgres_refuses_postings_without_an_entry(books):
    await books.balance("ann")
    orphans = "INSERT INTO postings VALUES (999, 5, 'wallet', 'ann'), (999, -5, 'mint', '')"
    with pytest.raises(asyncpg.ForeignKeyViolationError):
        await books.database.execute(orphans)


async def test_totals_follow_play_and_tampering_and_can_be_mended(books):
    table = await books.table_with_rounds("TAB1E000", rounds=3)
    table.do(commands.Stand("bob"))
    await books.store(table)
    await books.buy_in("NEXT", 2, "ann", 700)
    await books.follower.take_records([books.record(table, 1, 9)])
    await books.follower.catch_up({table.state.id: LOG_END})
    stack = table.state.seats["ann"].stack
    chips = {"mint": -200_000, "wallet": 199_300 - stack, "escrow": 700, "stack": stack}
    assert await ledger_totals(books.database) == (chips, 3, 9, table.state.seq - 9)

    await books.database.execute("DELETE FROM balances WHERE account = 'escrow'")
    assert (await ledger_totals(books.database)).ledger_total == -700
    await books.database.execute("INSERT INTO totals (name, amount) VALUES ('stack', 5)")
    assert await mend_totals(books.database) == [("stack", stack + 5, stack)]
    assert (await ledger_totals(books.database)).chips == {**chips, "escrow": 0}


async def test_writers_do_not_queue_for_the_totals(books):
    for player in ("ann", "bob"):
        await books.buy_in("T", 2 + (player == "bob"), player, 100)
    async with books.database.transaction() as unfinished:
        await ledger.post(unfinished, [entries.buy_in("T", 4, "ann", 20, at_ms=0)])
        await books.buy_in("T", 5, "bob", 3)
    assert (await ledger_totals(books.database)).chips["escrow"] == 223


async def test_a_buy_in_acts_once_however_often_it_is_called(books):
    amounts = await asyncio.gather(*(books.buy_in("T", 2, "ann", 700) for _ in range(5)))
    balance = await books.balance("ann")
    assert (amounts, balance.wallet, balance.escrow) == ([700] * 5, 99_300, 700)


async def test_racing_buy_ins_cannot_overdraw_a_wallet(books):
    calls = (books.buy_in(f"T{n}", 2, "ann", 30_000, or_less=True) for n in range(5))
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert sorted(o for o in outcomes if isinstance(o, int)) == [10_000, 30_000, 30_000, 30_000]
    assert [o.reason for o in outcomes if not isinstance(o, int)] == [Reason.NOT_ENOUGH_CHIPS]


@pytest.mark.parametrize("call_comes_first", [True, False])
async def test_a_cancellation_refunds_a_buy_in_or_bars_it(books, call_comes_first):
    table = PureTable()
    table.do(commands.Sit("ann", buy_in=700))
    table.do(commands.FinishBuyIn("ann", 2, Reason.UNAVAILABLE))
    await books.store(table)
    if call_comes_first:
        await books.buy_in(table.state.id, 2, "ann", 700)
    await books.follower.catch_up({table.state.id: LOG_END})
    with refused(Reason.NOT_ALLOWED):
        await books.buy_in(table.state.id, 2, "ann", 700)
    assert (await books.balance("ann")).wallet == 100_000


async def test_a_buy_in_waits_for_chips_from_the_table_just_left(books):
    table = PureTable()
    await books.buy_in(table.state.id, 2, "ann", 100_000)
    table.sit("ann", chips=100_000)
    table.do(commands.Stand("ann"))
    await books.store(table)
    assert await books.buy_in("NEXT", 2, "ann", 100_000) == 100_000


async def test_repeated_reordered_and_missing_records_post_each_round_once(books):
    table = await books.table_with_rounds("TAB1E000", rounds=80)
    await books.store(table)
    last = table.state.seq
    for spans in ([(1, 9), (1, 9)], [(5, 12)], [(300, last), (13, 20)], [(1, last)]):
        await books.follower.take_records([books.record(table, *span) for span in spans])
    await books.assert_settled(table)
    cursor = await books.cursor(table)
    assert (cursor["via_kafka"], cursor["via_log"]) == (20, last - 20)


async def test_two_replicas_taking_the_same_records_post_each_round_once(books):
    table = await books.table_with_rounds("TAB1E000", rounds=10)
    await books.store(table)
    records = [books.record(table, 1, table.state.seq)]
    await asyncio.gather(*(books.follower.take_records(records) for _ in range(4)))
    await books.assert_settled(table)


async def test_records_that_are_unsealed_or_of_another_epoch_post_nothing(books):
    table = await books.table_with_rounds("TAB1E000", rounds=1)
    await books.follower.take_records(
        [
            Record(None, None, ()),
            Record(b"k", b"\xff not protobuf", [("paigow-seal", b"no")]),
            books.record(table, 1, 9, keys=Keyring("other", {"other": b"o" * 32})),
            books.record(table, 1, 9, epoch="lost future"),
        ]
    )
    assert await books.cursor(table) is None


async def test_a_record_that_the_log_has_lost_posts_nothing_and_stops_its_table(books):
    kept = await books.table_with_rounds("KEPT0000", rounds=1)
    lost = await books.table_with_rounds("10ST0000", rounds=1, players=("cam", "dan"))
    await books.store(kept)
    assert await books.log.commit([Append("10ST0000", Head(), lost.log[:5])])
    books.check_events = partial(books.log_api().check_events, _=SERVICE)
    await books.follower.take_records([books.record(each, 1, 9) for each in (kept, lost)])
    await books.assert_settled(kept)
    assert await books.cursor(lost) is None
    assert list(await books.log.open_tables(range(SHARDS))) == ["KEPT0000"]


async def test_a_consumer_that_slept_through_a_restore_posts_nothing_from_before_it(books):
    table = await books.table_with_rounds("TAB1E000", rounds=1)
    await books.follower.take_records([books.record(table, 1, 5)])
    lost = [books.record(table, 6, 9)]
    check_events = books.check_events

    async def check_and_then_restore(request):
        answer = await check_events(request)
        books.epoch, books.check_events = "restored", check_events
        await books.database.execute(
            "ALTER TABLE cursors RENAME TO earlier;"
            "CREATE TABLE cursors (LIKE earlier INCLUDING ALL);"
            "INSERT INTO cursors SELECT * FROM earlier"
        )
        return answer

    books.check_events = check_and_then_restore
    await retry_while_unavailable("post", lambda: books.follower.take_records(lost))
    assert (await books.cursor(table))["seq"] == 5


@pytest.mark.parametrize(("beside_kafka", "sweeps_needed"), [(False, 1), (True, 2)])
async def test_the_sweep_finds_what_no_record_brought(books, beside_kafka, sweeps_needed):
    table = await books.table_with_rounds("TAB1E000", rounds=2)
    await books.store(table)
    sweep = Sweep(books.follower, beside_kafka=beside_kafka)
    for _ in range(sweeps_needed):
        assert await books.cursor(table) is None
        await sweep.once()
    await books.assert_settled(table)


def overpay(event):
    event.showdown.hands[0].chips += 5
    event.showdown.hands[1].chips -= 5


async def test_a_wrong_payout_quarantines_its_table_alone_until_it_is_released(books, caplog):
    wrong = await books.table_with_rounds("WR0NG000", rounds=1)
    rewrite_last(wrong, overpay)
    right = await books.table_with_rounds("R1GHT000", rounds=1, players=("cat", "dan"))
    for table in (wrong, right):
        await books.store(table)
    await books.follower.take_records([books.record(wrong, 1, 9), books.record(right, 1, 9)])
    await books.assert_settled(right)
    assert "the rules pay" in (await books.cursor(wrong))["hold"]
    assert "table quarantined" in caplog.text
    assert (await books.balance("ann")).rounds == 0
    with refused(Reason.TABLE_QUARANTINED):
        await books.buy_in("WR0NG000", 99, "eve", 10)

    assert not await books.follower.release("WR0NG000", 8, "an operator")
    assert await books.follower.release("WR0NG000", 9, "an operator")
    assert (await books.balance("ann")).winnings == wrong.log[-1].event.showdown.hands[0].chips
    assert await books.buy_in("WR0NG000", 99, "eve", 10) == 10


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda event: setattr(event.showdown, "seed", b"x" * 32), "not those that its seed deals"),
        (lambda event: setattr(event.showdown.terms, "rules_version", 2), "upgrade"),
        (lambda event: setattr(event, "version", 2), "upgrade"),
        (lambda event: event.ClearField("showdown"), "upgrade"),
        (lambda event: event.player_stood.MergeFrom(TOO_RICH), "no_negative_balance"),
    ],
)
async def test_an_event_that_cannot_be_posted_holds_its_table_and_is_not_skipped(
    books, change, cause
):
    table = await books.table_with_rounds("TAB1E000", rounds=1)
    rewrite_last(table, change)
    table.do(commands.Stand("bob"))
    await books.store(table)
    await books.follower.catch_up({table.state.id: LOG_END})
    cursor = await books.cursor(table)
    assert (cursor["seq"], cause in cursor["hold"]) == (8, True)
    assert (await books.balance("bob")).stacks == 5000


TOO_RICH = Event(player_stood={"player_id": "ann", "stack": 5001}).player_stood


async def test_the_refill_is_for_the_broke_once_a_day_with_stacks_and_escrow_counted(books):
    ann = Caller(ROLE_PLAYER, "ann")

    async def refill(request_id):
        answer = await books.wallets.claim_refill(ClaimRefillRequest(request_id=request_id), ann)
        return answer.balance.total

    async def lose(account, chips):
        postings = (Posting("ann", account, -chips), Posting("", "mint", chips))
        async with books.database.transaction() as connection:
            await ledger.post(connection, [Entry(ENTRY_KIND_REFUND, 0, postings, "T")])

    await books.buy_in("T", 2, "ann", 100_000)
    with refused(Reason.NOT_BROKE):
        await refill("a")
    await lose("escrow", 99_000)
    assert (await books.balance("ann")).can_refill
    assert [await refill("a"), await refill("a")] == [10_000, 10_000]
    await lose("wallet", 9000)
    with refused(Reason.REFILL_USED):
        await refill("b")
    await books.database.execute("UPDATE players SET refilled_at = now() - interval '25 hours'")
    assert await refill("b") == 10_000


async def test_a_minted_entry_that_commits_late_is_listed_after_those_already_read(books):
    early = entries.grant(ENTRY_KIND_REFILL, "ann", 7, 1)
    async with books.database.transaction() as slow:
        await ledger.post(slow, [early])
        async with books.database.transaction() as quick:
            # It has no postings, so it does not wait for the mint's balance.
            await ledger.post(quick, [early._replace(postings=())])
        (first,) = await minted_after(books.database, 0)
    (second,) = await minted_after(books.database, 1)
    assert second.entry_id < first.entry_id
    assert (second.player_id, second.chips, len(second.salt)) == ("ann", 7, 16)
    assert await minted_after(books.database, 0) == [first, second]
