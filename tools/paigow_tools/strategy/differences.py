"""Where the solver departs from the house way, and what each departure is worth."""

from typing import NamedTuple

import numpy as np

from paigow_rules import LOW_POSITIONS, Category, PayTable, Setting, Strength, house_way
from paigow_rules.solver import opponent_for
from paigow_tools.strategy.hands import CATEGORY_SHIFT, to_cards
from paigow_tools.strategy.holdings import Holdings
from paigow_tools.strategy.players import player_of
from paigow_tools.strategy.ratings import best_splits, rate_splits


class Difference(NamedTuple):
    """Groups hands by their best five's category and the categories that each side plays."""

    holding: str
    house_plays: str
    solver_plays: str
    share: float  # of all hands
    gain: float  # bets a duel, averaged over all hands
    house_example: Setting
    solver_example: Setting


def differences(holdings: Holdings, pay_table: PayTable) -> list[Difference]:
    """Lists every kind of difference, the most valuable first, as the solver rates them."""
    sevens, splits, counts = holdings.sevens, holdings.splits, holdings.counts()
    ratings = rate_splits(sevens, splits, opponent_for(pay_table), pay_table)
    chosen = best_splits(ratings, splits)
    house = player_of(Strength.HOUSE, pay_table).set_hands(sevens)
    is_house = splits.high_then_low() == house.high_then_low()[:, None]
    gains = (ratings.max(axis=1) - np.where(is_house, ratings, -np.inf).max(axis=1)) * counts

    differing = np.flatnonzero(gains > 0)
    categories = np.column_stack([splits.high.max(axis=1), *house, *splits.at(chosen)])
    kinds, kind_of = np.unique(categories[differing] >> CATEGORY_SHIFT, axis=0, return_inverse=True)
    rows = []
    for number, kind in enumerate(kinds):
        members = differing[kind_of == number]
        example = members[gains[members].argmax()]
        seven = sorted(to_cards(sevens[example]), reverse=True)
        low = [to_cards(sevens[example])[position] for position in LOW_POSITIONS[chosen[example]]]
        best_five, house_high, house_low, high, solver_low = (Category(c).label for c in kind)
        rows.append(
            Difference(
                holding=best_five,
                house_plays=f"{house_high} / {house_low}",
                solver_plays=f"{high} / {solver_low}",
                share=counts[members].sum() / counts.sum(),
                gain=gains[members].sum() / counts.sum(),
                house_example=house_way(seven),
                solver_example=Setting.of(seven, map(seven.index, low)),
            )
        )
    return sorted(rows, key=lambda row: row.gain, reverse=True)
