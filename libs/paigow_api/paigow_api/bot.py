"""A bot: it plays one seat through the public client, and knows no more than any player."""

import asyncio
import contextlib
import random
from collections.abc import Awaitable, Callable

from paigow_api.conversions import pay_table_of
from paigow_api.errors import Reason, Refusal
from paigow_api.player import Player
from paigow_api.retries import LONGEST_PAUSE
from paigow_api.table import Table
from paigow_api.v1.table_pb2 import SeatView
from paigow_rules import Strength, bot_setting, card

NAMES = ("Lotus", "Bamboo", "Orchid", "Plum", "Willow", "Maple", "Pine")

# The table moved on while the command was on its way. Its next update says what to do.
_OVERTAKEN = {
    Reason.ALREADY_SUBMITTED,
    Reason.NOT_FOR_BOTS,
    Reason.NOT_SEATED,
    Reason.ROUND_IN_PROGRESS,
    Reason.STALE_ROUND,
    Reason.TABLE_CLOSED,
    Reason.TOO_FEW_PLAYERS,
}
_LATER = {Reason.MAINTENANCE, Reason.TOO_SOON}


def bot_name(number: int, strength: Strength) -> str:
    """Returns a plant's name, with a star for each step of strength."""
    return f"{NAMES[number % len(NAMES)]} {'★' * (list(Strength).index(strength) + 1)}"


class Bot:
    """Plays the seat that `player` already has at `table`.

    It takes up to `pause` seconds to submit or deal. It leaves after `rounds`, when it runs out of
    chips, or, if it `needs_company`, when no person sits or waits at the table. It awaits
    `before_hand` with each round's number, which in a tournament counts from its first stage.
    """

    def __init__(
        self,
        player: Player,
        table: Table,
        strength: Strength = Strength.HOUSE,
        *,
        pause: float = 0,
        rounds: int | None = None,
        needs_company: bool = False,
        before_hand: Callable[[int], Awaitable[None]] | None = None,
    ) -> None:
        self.player = player
        self.table = table
        self.rounds_played = 0
        self._strength = strength
        self._pause = pause
        self._rounds = rounds
        self._needs_company = needs_company
        self._before_hand = before_hand

    async def play(self) -> None:
        """Plays until the seat is gone. If cancelled, it leaves the seat as it is."""
        async with self.table:
            async for _ in self.table:
                await self._respond()
                if self.table.seat is None:
                    return

    async def leave(self) -> None:
        try:
            await self.table.stand()
        except Refusal as refusal:
            if refusal.reason not in (Reason.NOT_SEATED, Reason.TABLE_CLOSED):
                raise

    async def _respond(self) -> None:
        while (seat := self.table.seat) and not (seat.arriving or seat.leaving):
            try:
                return await self._act(seat)
            except Refusal as refusal:
                if refusal.reason in _OVERTAKEN:
                    return None
                if refusal.reason not in _LATER and not refusal.retryable:
                    raise
                await self._wait_for_news(refusal.retry_after or LONGEST_PAUSE)
        return None

    async def _act(self, seat: SeatView) -> None:
        if self.table.must_submit:
            await self._submit()
        elif seat.sitting_out and self.table.view.rules.HasField("tournament"):
            await self.table.sit_out(False)
        elif self.rounds_played == self._rounds or self._is_deserted():
            await self.leave()
        elif seat.stack_needed and seat.stack < seat.stack_needed:
            await self._top_up(seat)
        elif not seat.ready:
            await self.table.ready()
        elif self.table.may_deal and not await self._wait_for_news(self._pause):
            await self.table.deal(self.table.view.round + 1)

    async def _submit(self) -> None:
        hand, rules = self.table.hand, self.table.view.rules
        seven = [card(name) for name in hand.cards]
        setting = bot_setting(seven, self._strength, pay_table_of(rules.pay_table))
        await asyncio.sleep(min(self._pause, rules.time_limit_ms / 4000) * random.uniform(0.4, 1))
        if self._before_hand:
            await self._before_hand(rules.tournament.rounds_before + hand.round)
        await self.table.submit(setting.low, round=hand.round)
        self.rounds_played += 1

    async def _top_up(self, seat: SeatView) -> None:
        balance = await self.player.balance()
        if balance.can_refill:
            balance = await self.player.claim_refill()
        if seat.stack + balance.wallet < seat.stack_needed:
            await self.leave()
        else:
            await self.table.top_up(
                min(balance.wallet, self.table.view.default_buy_in - seat.stack)
            )

    def _is_deserted(self) -> bool:
        view = self.table.view
        people = any(seat.player_id and not seat.bot for seat in view.seats)
        return self._needs_company and not people and not view.waiting

    async def _wait_for_news(self, seconds: float) -> bool:
        """Waits up to `seconds` for the table to change, and returns whether it did."""
        seq = self.table.view.seq
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self.table.until(lambda: self.table.view.seq > seq)
        return self.table.view.seq > seq


async def play_tournament(
    player: Player, tournament: str, strength: Strength = Strength.HOUSE, *, pause: float = 0
) -> int:
    """Plays a tournament that `player` has entered to its end, and returns the hands it set."""
    hands = 0
    async with contextlib.aclosing(player.tournaments.tables(tournament)) as tables:
        async for table_id in tables:
            bot = Bot(player, player.table(table_id), strength, pause=pause)
            await bot.play()
            hands += bot.rounds_played
    return hands
