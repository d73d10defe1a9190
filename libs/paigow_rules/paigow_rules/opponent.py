"""A model of one opponent: how often they show each hand, given the cards they cannot hold."""

import struct
import zlib
from array import array
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, combinations
from math import prod
from operator import mul
from typing import NamedTuple

from paigow_rules.deck import ACE, JOKER, Card
from paigow_rules.hand_value import Category, HandValue

# The 91 two-card hands, worst first.
LOW_VALUES = tuple(
    sorted(
        [HandValue(Category.HIGH_CARD, two) for two in combinations(range(ACE, 1, -1), 2)]
        + [HandValue(Category.PAIR, (rank,)) for rank in range(2, ACE + 1)]
    )
)

# What a player can hold of one rank, as (rank, natural cards, jokers). The joker goes with the
# aces, because each stands in for the other.
BLOCKERS = tuple(
    (rank, naturals, jokers)
    for rank in range(2, ACE + 1)
    for jokers in range(2 if rank == ACE else 1)
    for naturals in range(5)
    if naturals or jokers
)
_BLOCKER_ROWS = {blocker: row for row, blocker in enumerate(BLOCKERS)}

SHARE_SCALE = 65535
AVOID_SCALE = 255
EDGE_SCALE = 127

THIRDS_REMEMBERED = 1024  # of 9 kB each
_THIRD_OF_ROW = tuple((rank > 6) + (rank > 10) for rank, _, _ in BLOCKERS)

_FIELD_FORMATS = "IBHHBfBbb"


class Opponent(NamedTuple):
    """The stored model. Five-card values are grouped in *bands*, such as all pairs of nines.

    The *cells* are the bands, followed by one for each category with each of `LOW_VALUES`.
    An *edge* is the chance to win less the chance to lose.
    """

    # For each five-card value, ascending:
    codes: Sequence[int]
    bands: Sequence[int]
    share_below: Sequence[int]  # of its band, in SHARE_SCALE
    share_equal: Sequence[int]

    band_categories: Sequence[int]
    cell_chances: Sequence[float]
    # By blocker, then cell: the chance, in AVOID_SCALE, that the hand uses none of its cards.
    avoids: Sequence[int]
    # By our band, then our two-card hand, in EDGE_SCALE: one hand's edge when the other ties.
    high_edge_if_low_ties: Sequence[int]
    low_edge_if_high_ties: Sequence[int]

    def pack(self) -> str:
        """The model as text that `unpack` reads."""
        sections = [
            struct.pack(f"<I{len(field)}{letter}", len(field), *field)
            for field, letter in zip(self, _FIELD_FORMATS, strict=True)
        ]
        return b2a_base64(zlib.compress(b"".join(sections), 9), newline=False).decode()

    @classmethod
    def unpack(cls, text: str) -> "Opponent":
        data = zlib.decompress(a2b_base64(text))
        fields, offset = [], 0
        for letter in _FIELD_FORMATS:
            (length,) = struct.unpack_from("<I", data, offset)
            layout = struct.Struct(f"<{length}{letter}")
            fields.append(layout.unpack_from(data, offset + 4))
            offset += 4 + layout.size
        return cls(*fields)


class CellWeights:
    """Scales each cell by its chance to avoid each of our ranks, as if those were independent.

    Hands mostly have a third of the ranks in common with an earlier one, so each third is kept.
    """

    def __init__(self, opponent: Opponent) -> None:
        self.opponent = opponent
        self._product = lru_cache(THIRDS_REMEMBERED)(self._multiply)

    def of(self, seven: Sequence[Card]) -> list[float]:
        thirds: tuple[list[int], ...] = [], [], []
        for row in _blocker_rows(seven):
            thirds[_THIRD_OF_ROW[row]].append(row)
        low, middle, high = (self._product(at == 0, *rows) for at, rows in enumerate(thirds))
        return list(map(mul, map(mul, low, middle), high))

    def _multiply(self, with_chances: bool, *rows: int) -> Sequence[float]:
        chances, cells = self.opponent.cell_chances, len(self.opponent.cell_chances)
        avoids = [self.opponent.avoids[row * cells : (row + 1) * cells] for row in rows]
        start = chances if with_chances else [1.0] * cells
        return array("d", map(prod, zip(start, *avoids, strict=True)))


class Odds:
    """An opponent's chances once our own seven cards are out of the deck."""

    def __init__(
        self, opponent: Opponent, seven: Sequence[Card], cell_weights: CellWeights | None = None
    ) -> None:
        weights = (cell_weights or CellWeights(opponent)).of(seven)
        start = len(opponent.band_categories)
        total = sum(weights[:start])
        self.of_band = [weight / total for weight in weights[:start]]
        self.of_category = [0.0] * len(Category)
        self.below_band_in_category = []
        for category, chance in zip(opponent.band_categories, self.of_band, strict=True):
            self.below_band_in_category.append(self.of_category[category])
            self.of_category[category] += chance

        self._lows = []
        for chance in self.of_category:
            running = list(accumulate(weights[start : start + len(LOW_VALUES)], initial=0.0))
            self._lows.append((running, running[-1], chance / running[-1] if chance else 0.0))
            start += len(LOW_VALUES)

    def against_low(self, low: int) -> list[tuple[float, float]]:
        """For each category the opponent may show: the edge of `LOW_VALUES[low]`, and its ties."""
        return [
            (
                (running[low] + running[low + 1] - total) * scale,
                (running[low + 1] - running[low]) * scale,
            )
            for running, total, scale in self._lows
        ]


def code_of(value: HandValue) -> int:
    """An integer that sorts as the value does: a hexadecimal digit for the category and each rank.

    >>> hex(code_of(HandValue(Category.TWO_PAIR, (13, 7, 14))))
    '0x2d7e00'
    """
    code = int(value.category)
    for rank in value.ranks:
        code = code << 4 | rank
    return code << 4 * (5 - len(value.ranks))


def _blocker_rows(seven: Sequence[Card]) -> list[int]:
    ranks = [card.rank for card in seven]
    rows = []
    for rank in dict.fromkeys(ranks):
        jokers = int(rank == ACE and JOKER in seven)
        rows.append(_BLOCKER_ROWS[rank, ranks.count(rank) - jokers, jokers])
    return rows
