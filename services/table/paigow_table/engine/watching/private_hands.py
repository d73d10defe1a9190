"""Each player's own cards, encoded to be joined to an update. They are worked out once a round."""

from paigow_api.v1 import table_pb2 as pb
from paigow_table.domain.dealer import Dealer, Hands
from paigow_table.domain.state import PlayerId, Table
from paigow_table.engine.watching.views import add_progress, dealt_hand


class PrivateHands:
    def __init__(self, dealer: Dealer) -> None:
        self._dealer = dealer
        self._round = 0
        self._cards: Hands = {}
        self._dealt: dict[tuple[PlayerId, bool], bytes] = {}

    def encoded(self, table: Table, player: PlayerId, with_splits: bool) -> bytes:
        """Encodes a `WatchTableResponse` with only the player's hand, or nothing without one."""
        round = table.round
        if round is None or player not in round.players:
            return b""
        if round.number != self._round:
            self._cards = self._dealer.hands(table.id, round)
            self._round, self._dealt = round.number, {}
        cards = self._cards[player]
        if (dealt := self._dealt.get((player, with_splits))) is None:
            hand = dealt_hand(table, round, cards, with_splits=with_splits)
            dealt = self._dealt[player, with_splits] = hand.SerializeToString()
        update = pb.WatchTableResponse()
        update.hand.MergeFromString(dealt)
        add_progress(update.hand, table, round, player, cards)
        return update.SerializeToString()
