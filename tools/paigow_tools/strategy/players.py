"""Strategies that set millions of hands, by deciding each holding once."""

from collections.abc import Callable

import numpy as np

from paigow_rules import PayTable, house_way
from paigow_rules.opponent import Opponent, code_of
from paigow_rules.solver import opponent_for
from paigow_rules.strength import Strength
from paigow_tools.strategy.hands import Integers, Values, split_values, to_cards
from paigow_tools.strategy.holdings import holding_keys
from paigow_tools.strategy.ratings import best_splits, rate_splits

Strategy = Callable[[Integers], Values]


class Player:
    """Plays a strategy, and remembers its choice for each holding."""

    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self._keys = np.empty(0, dtype=np.int64)
        self._values = np.empty((2, 0), dtype=np.int64)

    def set_hands(self, sevens: Integers) -> Values:
        """Returns the values played, for an array whose last axis is the seven cards."""
        flat = sevens.reshape(-1, sevens.shape[-1])
        keys, examples, inverse = np.unique(
            holding_keys(flat), return_index=True, return_inverse=True
        )
        new = ~np.isin(keys, self._keys, assume_unique=True)
        if new.any():
            places = np.searchsorted(self._keys, keys[new])
            choices = self._strategy(flat[examples[new]])
            self._keys = np.insert(self._keys, places, keys[new])
            self._values = np.insert(self._values, places, choices, axis=1)
        known = np.searchsorted(self._keys, keys)[inverse]
        return Values(*self._values[:, known.reshape(sevens.shape[:-1])])


def player_of(strength: Strength, pay_table: PayTable) -> Player:
    """Returns a player who chooses as `paigow_rules.bot_setting` does."""
    match strength:
        case Strength.BEGINNER:
            return Player(_best_five)
        case Strength.HOUSE:
            return Player(_house_way)
        case Strength.EXPERT:
            return Player(best_response(opponent_for(pay_table), pay_table))


def best_response(opponent: Opponent, pay_table: PayTable) -> Strategy:
    def choose(sevens: Integers) -> Values:
        splits = split_values(sevens)
        return splits.at(best_splits(rate_splits(sevens, splits, opponent, pay_table), splits))

    return choose


def _best_five(sevens: Integers) -> Values:
    splits = split_values(sevens)
    return splits.at(splits.high_then_low().argmax(axis=1))


def _house_way(sevens: Integers) -> Values:
    settings = (house_way(to_cards(seven)) for seven in sevens)
    codes = [(code_of(setting.high_value), code_of(setting.low_value)) for setting in settings]
    return Values(*np.array(codes).T)
