"""Looks up what an earlier command did, so that its retry gets the same answer."""

from paigow_api.v1.events_pb2 import Showdown
from paigow_rules import Card, card
from paigow_runtime.requests import request_id_reused
from paigow_table.domain import commands
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.rounds import is_made_of, positions_of
from paigow_table.domain.state import PlayerId, Revealed, Table
from paigow_table.engine.chain import Logged
from paigow_table.engine.live_table import Outcome
from paigow_table.engine.storage import LogStore


class Recall:
    def __init__(self, log: LogStore, dealer: Dealer) -> None:
        self._log = log
        self._dealer = dealer

    async def first_event(self, outcome: Outcome) -> Logged:
        if not outcome.retried:
            return outcome.entries[0]
        (encoded,) = await self._log.read(outcome.table.id, outcome.seq - 1, 1)
        return Logged.decode(encoded)

    async def require_same_setting(
        self, table: Table, first: Logged, retry: commands.Submit
    ) -> None:
        if dealt := await self._cards_dealt(table, retry.round, retry.player):
            positions = tuple(first.event.hand_submitted.low_positions)
            if not is_made_of(dealt, retry) or positions_of(retry.low, dealt) != positions:
                raise request_id_reused()

    async def shuffled_in(self, table: Table, number: int) -> Revealed:
        """Gives the players' values that made a round's deck."""
        if table.round is not None and table.round.number == number:
            return table.round.entropy
        showdown = await self._showdown_of(table, number)
        return tuple((each.player_id, each.value) for each in showdown.entropy)

    async def _cards_dealt(self, table: Table, number: int, player: PlayerId) -> tuple[Card, ...]:
        """Gives no cards for a round that was voided, since they were never shown."""
        if table.round is not None and table.round.number == number:
            return self._dealer.hands(table.id, table.round)[player]
        for hand in (await self._showdown_of(table, number)).hands:
            if hand.player_id == player:
                return tuple(map(card, hand.cards))
        return ()

    async def _showdown_of(self, table: Table, number: int) -> Showdown:
        """Gives an empty one if that round has had none."""
        if number <= table.rounds_dealt:
            for ended, _ in await self._log.showdowns(table.id, number + 1, 1):
                if ended.showdown.round == number:
                    return ended.showdown
        return Showdown()
