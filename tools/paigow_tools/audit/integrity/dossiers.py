"""Keeps what is known of each player, in a size that does not grow with their rounds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from paigow_tools.audit.integrity.scores import Scores, Test
from paigow_tools.audit.integrity.wealth import BETTORS, log_growth, log_odds, sums
from paigow_tools.strategy.hands import Floats, Integers

MAX_EXAMPLES = 5
MAX_LINKS = 24
LINK_STAKE = 0.4

_TESTS = list(Test)

Examples = tuple[tuple[float, str], ...]
"""The most telling rounds, each as its factor and its reference. The first is the strongest."""


class Totals(NamedTuple):
    hands: float = 0
    chips: float = 0
    gave_up: float = 0
    """Bets to each opponent, by the solver's ratings."""
    thrown: float = 0
    throwing: float = 0
    """The evidence of thrown hands, in the stretches that have any."""
    departures: float = 0
    departures_that_paid: float = 0
    departures_that_cost: float = 0
    departure_chips: float = 0
    missed_rounds: float = 0
    missed_luck: float = 0
    missed_luck_in_bets: float = 0


class Link(NamedTuple):
    """How a player set their hands in the rounds that they shared with one opponent.

    Evidence here is the logarithm of a wealth. It says whom a cheat served, and raises no alarm.
    """

    rounds: float = 0
    chips_lost: float = 0
    gave_up: float = 0
    thrown: float = 0
    net_throwing: float = 0
    """The evidence of thrown hands, less that of hands which were set with care."""
    throwing: float = 0
    aiming: float = 0


@dataclass(slots=True)
class Dossier:
    first_ms: int
    last_ms: int
    log_wealth: Floats = field(default_factory=lambda: np.zeros((len(Test), BETTORS)))
    totals: Totals = field(default_factory=Totals)
    links: dict[str, Link] = field(default_factory=dict)
    examples: dict[tuple[Test, str], Examples] = field(default_factory=dict)
    """They are kept by test, and by the opponent's id, which is empty if the test has none."""

    def log_odds(self, test: Test) -> float:
        return log_odds(self.log_wealth[_TESTS.index(test)])

    def add_example(self, test: Test, opponent: str, factor: float, reference: str) -> None:
        known = (*self.examples.get((test, opponent), ()), (factor, reference))
        self.examples[test, opponent] = tuple(sorted(known, reverse=True)[:MAX_EXAMPLES])

    def forget_weak_links(self) -> None:
        if len(self.links) > MAX_LINKS:
            ranked = sorted(self.links.items(), key=lambda each: _interest(each[1]), reverse=True)
            self.links = dict(ranked[:MAX_LINKS])
            kept = {"", *self.links}
            self.examples = {key: each for key, each in self.examples.items() if key[1] in kept}


def _interest(link: Link) -> tuple[int, float]:
    # Chance gives any link a little evidence, which should not push out a frequent opponent.
    return int(max(link.throwing, link.aiming) // 2), link.rounds


def record(scores: Scores, dossiers: dict[str, Dossier]) -> None:
    """Adds a batch to the dossiers of its players."""
    batch, players = scores.batch, len(scores.batch.player_ids)
    bets = scores.bets()
    growth = np.stack([log_growth(bets[test], batch.player, players) for test in Test], axis=1)
    totals = _totals(scores).tolist()
    first, last = np.full(players, batch.at_ms.max()), np.full(players, batch.at_ms.min())
    np.minimum.at(first, batch.player, batch.at_ms)
    np.maximum.at(last, batch.player, batch.at_ms)

    own = []
    for index, player_id in enumerate(batch.player_ids):
        first_ms, last_ms = int(first[index]), int(last[index])
        dossier = dossiers.setdefault(player_id, Dossier(first_ms, last_ms))
        dossier.first_ms = min(dossier.first_ms, first_ms)
        dossier.last_ms = max(dossier.last_ms, last_ms)
        dossier.log_wealth += growth[index]
        dossier.totals = Totals(*map(float.__add__, totals[index], dossier.totals))
        own.append(dossier)
    for test, factors in ((Test.STEERING, scores.steering), (Test.SIGHT, scores.sight)):
        for hand in _strongest(factors, batch.player):
            reference = batch.round_of(hand).reference
            own[batch.player[hand]].add_example(test, "", float(factors[hand]), reference)
    _record_links(scores, own)
    for dossier in own:
        dossier.forget_weak_links()


def _totals(scores: Scores) -> Floats:
    batch, players, missed = scores.batch, len(scores.batch.player_ids), scores.batch.lacked_a_share
    gained = scores.departure_chips * scores.departed
    by_stretch, owner = _by_stretch(scores.thrown, batch.stretch, batch.player, players)
    return np.stack(
        [
            np.bincount(batch.player, minlength=players),
            np.bincount(batch.player, scores.chips),
            np.bincount(batch.player, batch.gave_up),
            np.bincount(batch.player, scores.thrown > 1),
            np.bincount(owner, by_stretch.clip(0)),
            np.bincount(batch.player, scores.departed),
            np.bincount(batch.player, gained > 0),
            np.bincount(batch.player, gained < 0),
            np.bincount(batch.player, gained),
            np.bincount(batch.player, missed),
            np.bincount(batch.player, missed * scores.luck),
            np.bincount(batch.player, missed * scores.luck / batch.bet),
        ],
        axis=1,
    )


def _record_links(scores: Scores, dossiers: list[Dossier]) -> None:
    batch, own, players = scores.batch, scores.batch.own, len(dossiers)
    pairs, pair = np.unique(
        batch.player[own] * players + batch.player[batch.other], return_inverse=True
    )
    thrown = scores.thrown[own]
    counts = np.stack([np.ones(len(own)), -scores.duel_chips, batch.gave_up[own], thrown > 1], 1)
    throwing, owner = _by_stretch(thrown, batch.stretch[own], pair, len(pairs))
    aiming, _ = _by_stretch(scores.aim, batch.stretch[own], pair, len(pairs))
    evidence = np.stack([throwing, throwing.clip(0), np.logaddexp(0, aiming) - np.log(2)], axis=1)
    added = np.hstack([sums(pair, counts, len(pairs)), sums(owner, evidence, len(pairs))])

    ends = [(dossiers[key // players], batch.player_ids[key % players]) for key in pairs.tolist()]
    for (dossier, opponent), more in zip(ends, added.tolist(), strict=True):
        known = dossier.links.get(opponent)
        dossier.links[opponent] = Link(*(map(float.__add__, more, known) if known else more))
    for test, factors, column in (
        (Test.THROWS, thrown, "throwing"),
        (Test.AIMS, scores.aim, "aiming"),
    ):
        has_evidence = added[pair, Link._fields.index(column)] > 0
        for duel in _strongest(factors * has_evidence, pair):
            dossier, opponent = ends[pair[duel]]
            dossier.add_example(
                test, opponent, float(factors[duel]), batch.round_of(own[duel]).reference
            )


def _by_stretch(
    factors: Floats, stretch: Integers, group: Integers, groups: int
) -> tuple[Floats, Integers]:
    """Returns the evidence of each group in each stretch, and the group that it belongs to."""
    keys, row = np.unique(stretch * groups + group, return_inverse=True)
    return np.bincount(row, np.log1p(LINK_STAKE * (factors - 1))).astype(float), keys % groups


def _strongest(factors: Floats, group: Integers) -> Iterator[int]:
    """Yields the rows of each group's few highest factors, among those above 1."""
    rows = np.flatnonzero(factors > 1)
    rows = rows[np.lexsort((-factors[rows], group[rows]))]
    rank = np.arange(len(rows)) - np.searchsorted(group[rows], group[rows])
    yield from rows[rank < MAX_EXAMPLES].tolist()
