"""Keeps the totals of each kind of mistake, for each player and for the club."""

from collections import defaultdict
from dataclasses import dataclass, field

from paigow_api.log import parse_reference
from paigow_api.v1 import seasons_pb2 as pb
from paigow_runtime.database import Connection, columns
from paigow_settlement.seasons.tally import BET_PARTS, Tally

CLUB = ""
HANDS_KEPT = 5

_KEPT = """
    SELECT m.* FROM unnest($2::text[], $3::text[]) k (player_id, kind), LATERAL (
        SELECT player_id, kind, count, gave_up, latest FROM season_mistakes
        WHERE (draft, player_id, kind) = ($1, k.player_id, k.kind) LIMIT 1
    ) m
"""
_SAVE = """
    INSERT INTO season_mistakes
    SELECT $1, * FROM unnest($2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::bytea[])
    ON CONFLICT (draft, player_id, kind) DO UPDATE
    SET count = excluded.count, gave_up = excluded.gave_up, latest = excluded.latest
"""
_READ = """
    SELECT kind, count, gave_up, latest FROM season_mistakes WHERE NOT draft AND player_id = $1
    ORDER BY gave_up DESC, kind
"""


@dataclass
class _Total:
    count: int = 0
    gave_up: int = 0
    hands: list[pb.MistakenHand] = field(default_factory=list)

    def add(self, count: int, gave_up: int, hands: list[pb.MistakenHand]) -> None:
        self.count += count
        self.gave_up += gave_up
        self.hands = sorted(self.hands + hands, key=_when, reverse=True)[:HANDS_KEPT]


async def add(connection: Connection, draft: bool, tally: Tally) -> None:
    totals = defaultdict[tuple[str, str], _Total](_Total)
    for (player_id, kind), hands in tally.mistakes.items():
        gave_up = sum(round(hand.gave_up * BET_PARTS) for hand in hands)
        totals[player_id, kind].add(len(hands), gave_up, hands)
        totals[CLUB, kind].add(len(hands), gave_up, [])
    kept = await connection.fetch(_KEPT, draft, *columns(list(totals), 2))
    for player_id, kind, count, gave_up, latest in kept:
        totals[player_id, kind].add(count, gave_up, _hands_in(latest))
    rows = [
        (*whose, total.count, total.gave_up, pb.MistakeTotal(hands=total.hands).SerializeToString())
        for whose, total in totals.items()
    ]
    await connection.execute(_SAVE, draft, *columns(rows, 5))


async def read(connection: Connection, player_id: str) -> list[pb.MistakeTotal]:
    return [
        pb.MistakeTotal(kind=kind, count=count, gave_up=cost / BET_PARTS, hands=_hands_in(latest))
        for kind, count, cost, latest in await connection.fetch(_READ, player_id)
    ]


def _hands_in(latest: bytes) -> list[pb.MistakenHand]:
    return pb.MistakeTotal.FromString(latest).hands[:]


def _when(hand: pb.MistakenHand) -> tuple[int, tuple[str, int]]:
    return hand.at_ms, parse_reference(hand.round_reference)
