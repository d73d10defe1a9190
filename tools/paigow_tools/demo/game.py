"""Plays the demo and checks its outcome, as any client could."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from paigow_api import Client, Player, Table
from paigow_api.conversions import pay_table_of
from paigow_api.showdowns import shown_settings
from paigow_api.v1.table_pb2 import GetTableResponse, Round
from paigow_rules.versions import rules_of
from paigow_runtime.database import connected_to_schema
from paigow_runtime.keys import load_keyring
from paigow_runtime.tokens import issue_token
from paigow_table import ops as table_ops
from paigow_tools.stack import Stack

NAMES = ("Lotus", "Bamboo", "Jade", "Mango", "Pepper", "Tiger", "Willow")
BET = 50
SETTLEMENT_SECONDS = 60.0
# With this, even a demo of one round has a snapshot to lose.
STACK_SETTINGS = {"PAIGOW_SNAPSHOT_EVERY": "5"}


@dataclass
class Crash:
    round: int
    submitted_before: int
    snapshots_deleted: int
    seconds_to_recover: float
    rebuilt_identical: bool


@dataclass
class Bot:
    player: Player
    table: Table
    starting_chips: int
    tally: int = 0
    wallet: int = 0

    @property
    def wallet_matches(self) -> bool:
        return self.wallet == self.starting_chips + self.tally


@dataclass
class Report:
    bus: str
    bots: list[Bot] = field(default_factory=list)
    crash: Crash | None = None
    same_cards: bool = False
    rounds_played: int = 0
    rounds_settled: int = 0
    events_via_kafka: int = 0
    events_via_log: int = 0
    ledger_total: int = 0

    @property
    def rebuilt_identical(self) -> bool:
        return self.crash is not None and self.crash.rebuilt_identical and self.same_cards

    @property
    def wallets_match(self) -> bool:
        return all(bot.wallet_matches for bot in self.bots)

    @property
    def is_sound(self) -> bool:
        settled = self.rounds_settled == self.rounds_played and not self.ledger_total
        return settled and self.rebuilt_identical and self.wallets_match


class Demo:
    def __init__(
        self, stack: Stack, client: Client, show: Callable[[Round | Crash, Report], None]
    ) -> None:
        self.report = Report(stack.bus)
        self._stack = stack
        self._client = client
        self._show = show
        keys = load_keyring(stack.keys_dir, "token")
        token = issue_token(keys, "auditor", "demo", 86_400, session_id="demo")
        self.auditor = client.with_token(token)

    async def play(self, players: int, rounds: int) -> Report:
        guests = [await self._client.guest(name, bot=True) for name in NAMES[:players]]
        listing = await guests[0].create_table("Demo", seats=players, no_waits=True)
        bots = self.report.bots
        async with contextlib.AsyncExitStack() as watches:
            for seat, guest in enumerate(guests, 1):
                table = await watches.enter_async_context(guest.table(listing.table_id))
                bots.append(Bot(guest, table, (await guest.balance()).wallet))
                await table.sit(seat)
            rules = listing.rules
            await bots[0].table.set_bet(min(max(BET, rules.min_bet), rules.max_bet))
            for number in range(1, rounds + 1):
                await self._play_round(number, crash=number == (rounds + 1) // 2)
            for bot in bots:
                await bot.table.stand()
        await self._await_settlement()
        return self.report

    async def _play_round(self, number: int, *, crash: bool) -> None:
        bots = self.report.bots
        await bots[number % len(bots)].table.deal(number)
        await asyncio.gather(*(_see_deal(bot, number) for bot in bots))
        playing = [bot for bot in bots if bot.table.must_submit]
        dealt = [list(bot.table.hand.cards) for bot in playing]
        early, late = playing[: len(playing) // 2], playing[len(playing) // 2 :]
        await asyncio.gather(*map(_submit, early))
        if crash:
            self.report.crash = await self._crash(number, len(early))
            self._show(self.report.crash, self.report)
        await asyncio.gather(*map(_submit, late))
        round = await bots[0].player.round(f"{bots[0].table.id}-{number}")
        shown, terms = round.showdown.hands, round.showdown.terms
        if crash:
            self.report.same_cards = dealt == [list(hand.cards) for hand in shown]
        # The bots work out what they are owed from the cards, not from what the table says.
        owed = rules_of(terms).settle(
            shown_settings(round.showdown), terms.bet, pay_table_of(terms.pay_table)
        )
        for bot, chips in zip(playing, owed, strict=True):
            bot.tally += chips
        self.report.rounds_played += 1
        self._show(round, self.report)

    async def _crash(self, number: int, submitted: int) -> Crash:
        before = await self._table_as_each_sees_it()
        began = time.monotonic()
        await self._stack.kill("table")
        url = self._stack.database_url("table")
        async with connected_to_schema(url, table_ops.SCHEMA) as database:
            deleted = await table_ops.delete_snapshots(database)
        await self._stack.start("table")
        after = await self._table_as_each_sees_it()
        return Crash(number, submitted, deleted, time.monotonic() - began, before == after)

    async def _table_as_each_sees_it(self) -> list[GetTableResponse]:
        views = [await bot.table.fetch() for bot in self.report.bots]
        for seen in views:
            # Downtime does not count, so the restart logs one event, with a new deadline.
            seen.view.seq = seen.view.deadline_ms = 0
        return views

    async def _await_settlement(self) -> None:
        wallets = await settled_wallets([bot.player for bot in self.report.bots])
        for bot, wallet in zip(self.report.bots, wallets, strict=True):
            bot.wallet = wallet
        status = await self.auditor.settlement_status()
        for count in ("rounds_settled", "events_via_kafka", "events_via_log", "ledger_total"):
            setattr(self.report, count, getattr(status, count))


async def settled_wallets(players: list[Player]) -> list[int]:
    """Waits for every stack to reach its wallet. If time runs out, the wallets show the gap."""
    deadline, wallets = time.monotonic() + SETTLEMENT_SECONDS, []
    for player in players:
        while (balance := await player.balance()).total != balance.wallet:
            if time.monotonic() > deadline:
                break
            await asyncio.sleep(0.05)
        wallets.append(balance.wallet)
    return wallets


async def _see_deal(bot: Bot, number: int) -> None:
    await bot.table.until(lambda: bot.table.view.round == number)


async def _submit(bot: Bot) -> None:
    await bot.table.submit(bot.table.hand.house_way_low)
