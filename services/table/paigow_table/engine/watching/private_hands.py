"""Each player's own cards, encoded to be joined to an update."""

from paigow_api.v1 import table_pb2 as pb
from paigow_rules.versions import rules_of
from paigow_runtime.play.encoding import nested
from paigow_table.domain.dealer import Dealer, Hands
from paigow_table.domain.state import PlayerId, Table
from paigow_table.engine.watching.splits import encoded_splits
from paigow_table.engine.watching.views import add_progress, dealt_hand


class PrivateHands:
    def __init__(self, dealer: Dealer) -> None:
        self._dealer = dealer
        self._round = 0
        self._cards: Hands = {}
        self._dealt: dict[PlayerId, bytes] = {}

    def encoded(
        self, table: Table, player: PlayerId, *, with_splits: bool, brief: bool = False
    ) -> bytes:
        """Encodes a `WatchTableResponse` with only the player's hand, or nothing without one."""
        round = table.round
        if round is None or player not in round.players:
            return b""
        if round.number != self._round:
            self._cards = self._dealer.hands(table.id, round)
            self._round, self._dealt = round.number, {}
        cards = self._cards[player]
        if (dealt := self._dealt.get(player)) is None:
            dealt = self._dealt[player] = dealt_hand(table, round, cards).SerializeToString()
        add_progress(progress := pb.Hand(), table, round, player, cards)
        splits = encoded_splits(cards, rules_of(round.terms), brief=brief) if with_splits else b""
        hand = dealt + progress.SerializeToString() + splits
        return nested(pb.WatchTableResponse.HAND_FIELD_NUMBER, hand)
