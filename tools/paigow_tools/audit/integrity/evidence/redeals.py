"""Finds settings that fit the other players' cards, which their owner should not have known.

Where a player departs from the solver's setting, the other hands are dealt again `REDEALS` times
from the 46 cards that the player did not hold. To a player who saw only their own cards, the real
deal is one more like those, however well or badly they play. So its weight, over the average
weight of them all, has a mean of exactly 1.
"""

from collections import defaultdict
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from paigow_rules import DECK, HAND_SIZE, ONE_BET
from paigow_tools.audit.integrity.batch import Batch, Flags, pick
from paigow_tools.audit.integrity.by_ranks import (
    CARD_KEYS,
    beginner_by_ranks,
    house_by_ranks,
    unpacked,
)
from paigow_tools.audit.integrity.rounds import Round
from paigow_tools.strategy.hands import Floats, Integers, winnings

REDEALS = 31
SHARPNESS = 2.5
# These are bets to each opponent: about half of what a beginner gives up.
WEAK_GIVES_UP = 0.2
HANDS_AT_ONCE = 256

_UNSEEN = len(DECK) - HAND_SIZE
_IN_ORDER = np.tile(np.arange(_UNSEEN), (REDEALS, 1))


class Fit(NamedTuple):
    departed: Flags
    sight: Floats
    """A factor for each hand, which is high if its departure paid against the table."""
    aim: Floats
    """A factor for each duel, which is high if the departure gave that opponent chips."""


def fit_to_others(batch: Batch) -> Fit:
    departed = batch.set_by_player & (batch.gave_up > 0)
    fit = Fit(departed, np.ones(len(batch.round)), np.ones(len(batch.own)))
    is_weak = _has_been_weak(batch)
    # Hands with as many opponents go together, so that their arrays have one shape.
    for opponents in np.unique(batch.opponents).tolist():
        hands = np.flatnonzero(departed & (batch.opponents == opponents))
        for start in range(0, len(hands), HANDS_AT_ONCE):
            part = hands[start : start + HANDS_AT_ONCE]
            duels = np.searchsorted(batch.own, part)[:, None] + np.arange(opponents)
            gains = _gains(batch, part, batch.other[duels], is_weak)
            fit.sight[part] = _real_against_all(gains.sum(axis=3))
            fit.aim[duels] = _real_against_all(-gains)
    return fit


def _has_been_weak(batch: Batch) -> Flags:
    """Says of each hand whether its player gave up much in the stretch's earlier rounds."""
    lead: dict[tuple[int, int], float] = defaultdict(float)
    weak = []
    owners = zip(batch.stretch.tolist(), batch.player.tolist(), strict=True)
    for owner, gave_up in zip(owners, batch.gave_up.tolist(), strict=True):
        weak.append(lead[owner] > 0)
        lead[owner] += gave_up - WEAK_GIVES_UP
    return np.array(weak)


def _gains(batch: Batch, hands: Integers, others: Integers, is_weak: Flags) -> Floats:
    """Returns the bets that each departure gains: by guess, hand, deal and opponent.

    Deal 0 is the real one. The first guess is that opponents set well, which is what a cheat who
    sees only cards would expect. The second is that the weak ones set as beginners do. A wrong
    guess costs power and not validity, since it is applied to every deal alike.
    """
    real = CARD_KEYS[batch.cards[others]].sum(axis=2)
    keys = np.concatenate([real[:, None], _redealt(batch, hands, others.shape[1])], axis=1)
    gains = np.stack([_gain(batch, hands[:, None, None], house_by_ranks()[keys])] * 2)
    hand, opponent = np.nonzero(is_weak[others])
    as_beginners = beginner_by_ranks()[keys[hand, :, opponent]]
    gains[1, hand, :, opponent] = _gain(batch, hands[hand, None], as_beginners)
    return gains


def _gain(batch: Batch, hands: Integers, packed: Integers) -> Floats:
    theirs = unpacked(packed)
    played = winnings(pick(batch.played, hands), theirs, batch.pay_table)
    return (played - winnings(pick(batch.best, hands), theirs, batch.pay_table)) / ONE_BET


def _redealt(batch: Batch, hands: Integers, opponents: int) -> Integers:
    is_unseen = np.ones((len(hands), len(DECK)), bool)
    np.put_along_axis(is_unseen, batch.cards[hands], False, axis=1)
    unseen = CARD_KEYS[np.nonzero(is_unseen)[1]].reshape(len(hands), _UNSEEN)
    rounds = batch.round[hands].tolist()
    orders = {round: _orders(batch.rounds[round], opponents) for round in set(rounds)}
    dealt = np.array([keys[orders[round]] for keys, round in zip(unseen, rounds, strict=True)])
    keys: Integers = dealt.sum(axis=1)
    return keys


def _orders(round: Round, opponents: int) -> Integers:
    """Shuffles by the round's own seed, so that a round has one factor in every export."""
    digest = sha256(f"redeal {round.table_id} {round.number} ".encode() + round.seed).digest()
    orders = np.random.default_rng(int.from_bytes(digest[:16])).permuted(_IN_ORDER, axis=1)
    by_card = orders[:, : opponents * HAND_SIZE].reshape(REDEALS, opponents, HAND_SIZE)
    return np.ascontiguousarray(by_card.transpose(2, 0, 1))


def _real_against_all(gains: Floats) -> Floats:
    # Whether a departure paid says more than how much, so a gain counts for at most one bet.
    weights = np.exp(SHARPNESS * gains.clip(-1, 1))
    factors: Floats = (weights[:, :, 0] / weights.mean(axis=2)).mean(axis=0)
    return factors
