"""The one holder of secrets: it makes seeds, and so cards, from what the log says."""

from collections.abc import Mapping
from functools import lru_cache

from paigow_api.errors import Reason, Refusal
from paigow_api.v1.events_pb2 import SeedCommitment
from paigow_rules import Card, commitment, round_seed
from paigow_rules.versions import Deal, deal_of
from paigow_table.domain.state import PlayerId, Revealed, Round

ROUNDS_REMEMBERED = 2048

Hands = Mapping[PlayerId, tuple[Card, ...]]


class Dealer:
    def __init__(self, keys: Mapping[str, bytes], current_id: str) -> None:
        self._keys = keys
        self._current_id = current_id
        self._seed = lru_cache(2 * ROUNDS_REMEMBERED)(self._make_seed)
        self._hands = lru_cache(ROUNDS_REMEMBERED)(self._deal)

    def commit(self, table_id: str, number: int, nonce: bytes) -> SeedCommitment:
        _, hash = self._seed(self._current_id, table_id, number, nonce)
        return SeedCommitment(round=number, nonce=nonce, key_id=self._current_id, hash=hash)

    def seed(self, table_id: str, committed: SeedCommitment) -> bytes:
        if (key_id := committed.key_id) in self._keys:
            seed, hash = self._seed(key_id, table_id, committed.round, committed.nonce)
            if hash == committed.hash:
                return seed
        raise Refusal(Reason.INTERNAL, "the service lacks the dealer key that this round needs")

    def hands(self, table_id: str, round: Round) -> Hands:
        seed = self.seed(table_id, round.seed)
        return self._hands(deal_of(round.terms), seed, round.entropy, tuple(round.players))

    def _make_seed(
        self, key_id: str, table_id: str, number: int, nonce: bytes
    ) -> tuple[bytes, bytes]:
        seed = round_seed(self._keys[key_id], table_id, number, nonce)
        return seed, commitment(seed)

    @staticmethod
    def _deal(deal: Deal, seed: bytes, entropy: Revealed, players: tuple[PlayerId, ...]) -> Hands:
        hands = deal(seed, [value for _, value in entropy], len(players))
        return dict(zip(players, hands, strict=True))
