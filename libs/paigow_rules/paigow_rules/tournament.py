"""How a tournament seats, scores, places and pays its entrants.

Logged tournaments are redone with these, so they never change. Scores are whole numbers, so that
their sums are the same on any machine.
"""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple, TypeVar

from paigow_rules.pay_table import ONE_BET, PayTable
from paigow_rules.setting import Setting
from paigow_rules.solver import review

BET = ONE_BET
"""The bet at a tournament's table. A pay table's amounts are then whole points."""
POINTS_PER_BET_WON = 60 * BET
"""Any number of opponents, from 1 to 6, divides 60."""
POINTS_PER_BET_GIVEN_UP = 1_000_000

Player = TypeVar("Player")


class Record(NamedTuple):
    player_id: str
    draw: int
    rounds: int = 0
    own_hands: int = 0
    points: int = 0
    left: bool = False

    @property
    def takes_a_place(self) -> bool:
        """Says whether they stayed, and set at least half of their hands."""
        return not self.left and 0 < self.rounds <= 2 * self.own_hands

    @property
    def mean(self) -> float:
        return self.points / self.rounds if self.rounds else 0.0


def points_for_bets(won: int, opponents: int) -> int:
    """Scores a round by what it won from each opponent, so that tables of any size compare.

    >>> points_for_bets(100, 1) == points_for_bets(500, 5) == POINTS_PER_BET_WON
    True
    """
    return won * POINTS_PER_BET_WON // (BET * opponents)


def points_for_accuracy(setting: Setting | None, pay_table: PayTable) -> int:
    """Scores a hand by what its setting gave up. Pass None for one that the player did not set.

    That costs a whole bet, since the house way would otherwise beat most people who were there.
    """
    gave_up = 1.0 if setting is None else review(setting, pay_table).gave_up
    return -round(gave_up * POINTS_PER_BET_GIVEN_UP)


def draw(seed: bytes, entropy: Mapping[str, bytes]) -> list[str]:
    """Orders the entrants by the seed, and by what each of them added."""
    mixed = sha256(b"paigow draw v1\0" + seed)
    for player in sorted(entropy):
        mixed.update(player.encode() + b"\0" + sha256(entropy[player]).digest())
    key = mixed.digest()
    return sorted(entropy, key=lambda player: sha256(key + player.encode()).digest())


def seating(players: Sequence[Player], seats: int) -> list[Sequence[Player]]:
    """Seats two or more players in order, at as few tables as will do, the larger first.

    >>> seating("abcdefg", 6), seating("abcde", 2)
    (['abcd', 'efg'], ['abc', 'de'])
    """
    count = min(-(-len(players) // seats), len(players) // 2)
    size, larger = divmod(len(players), count)
    starts = [index * size + min(index, larger) for index in range(count + 1)]
    return [players[starts[index] : starts[index + 1]] for index in range(count)]


def standings(records: Sequence[Record]) -> list[tuple[int, Record]]:
    """Orders the entrants, best first, each with their place or 0. Equal scores share a place."""
    ordered = sorted(records, key=lambda r: (r.left, not r.takes_a_place, -r.mean, r.draw))
    placed: list[tuple[int, Record]] = []
    for record in ordered:
        is_tied = placed and placed[-1][1].mean == record.mean
        place = placed[-1][0] if is_tied else len(placed) + 1
        placed.append((place if record.takes_a_place else 0, record))
    return placed


def prizes(pool: int, percents: Sequence[int], places: Sequence[int]) -> list[int]:
    """Shares the whole pool among the places of `standings`, of which at least one is not 0.

    What nobody is placed to take goes to the others, in proportion. Odd chips go to the winner.
    Those who tie share their places' prizes, and the first in the draw take any odd chips.

    >>> prizes(101, [50, 30, 20], [1, 2, 2, 4]), prizes(80, [50, 30, 20], [1, 2, 0])
    ([51, 25, 25, 0], [50, 30, 0])
    """
    weights = percents[: sum(map(bool, places))]
    whole = sum(weights)
    amounts = [pool * weight // whole for weight in weights]
    amounts[0] += pool - sum(amounts)
    paid: list[int] = []
    for _, tied in groupby(places):
        count = len(list(tied))
        each, odd = divmod(sum(amounts[len(paid) : len(paid) + count]), count)
        paid += [each + (index < odd) for index in range(count)]
    return paid
