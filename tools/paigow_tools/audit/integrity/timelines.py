"""Works out what each suspect's odds were as time went on.

That takes a second pass, since keeping every player's history would not fit in bounded memory.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from paigow_tools.audit.integrity.batching import scored
from paigow_tools.audit.integrity.dossiers import Dossier
from paigow_tools.audit.integrity.rounds import Round
from paigow_tools.audit.integrity.scores import Test
from paigow_tools.audit.integrity.wealth import BETTORS, log_growth, log_odds

MOMENTS = 60

Basis = tuple[str, Test]
Timeline = list[tuple[int, float]]
"""Each point is a time, and the logarithm of the odds that an export up to then would give."""


def timelines(
    rounds: Iterable[Round], bases: Iterable[Basis], dossiers: Mapping[str, Dossier]
) -> dict[Basis, Timeline]:
    moments = {basis: _moments(dossiers[basis[0]]) for basis in bases}
    if not moments:
        return {}
    wealth = {basis: np.zeros((len(times), BETTORS)) for basis, times in moments.items()}
    followed = {player for player, _ in moments}
    for scores in scored(round for round in rounds if not followed.isdisjoint(round.players)):
        batch, all_bets = scores.batch, scores.bets()
        nobody_else = np.zeros_like(batch.player)
        for (player, test), times in moments.items():
            if player in batch.player_ids:
                bets = all_bets[test]
                bets = bets.where(batch.player[bets.hand] == batch.player_ids.index(player))
                for row, time in zip(wealth[player, test], times, strict=True):
                    row += log_growth(bets.where(batch.at_ms[bets.hand] <= time), nobody_else, 1)[0]
    return {
        basis: list(zip(times, map(log_odds, wealth[basis]), strict=True))
        for basis, times in moments.items()
    }


def _moments(dossier: Dossier) -> list[int]:
    span = dossier.last_ms - dossier.first_ms
    return sorted({dossier.first_ms + span * step // MOMENTS for step in range(MOMENTS + 1)})
