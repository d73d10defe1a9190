"""The rules of Pai Gow Poker between players. Pure: no I/O, clock, randomness or dependency.

>>> hands = [cards("9c 9d 9h 4s 2c As Qd"), cards("8c 8d 6h 4d 3c Kd Qh")]
>>> settle([house_way(seven) for seven in hands], bet=10)
[30, -30]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from paigow_rules.deck import DECK, JOKER, Card, spell
from paigow_rules.evaluator import evaluate
from paigow_rules.hand_value import Category, HandValue
from paigow_rules.house import house_way
from paigow_rules.notation import card, cards
from paigow_rules.pay_table import (
    MAX_AMOUNT,
    ONE_BET,
    PRESETS,
    SPECIAL,
    SPECIAL_CATEGORIES,
    STANDARD,
    Amounts,
    PayTable,
)
from paigow_rules.setting import HAND_SIZE, LOW_POSITIONS, Setting, legal_settings
from paigow_rules.showdown import RULES_VERSION, Duel, duels, settle

if TYPE_CHECKING:
    from paigow_rules.dealing import (
        MAX_PLAYERS,
        MIN_PLAYERS,
        SHUFFLE_VERSION,
        commitment,
        cut_commitment,
        deal,
        round_seed,
        shuffle,
    )
    from paigow_rules.solver import RatedSetting, Review, best_settings, review
    from paigow_rules.strength import Strength, bot_setting
else:

    def __getattr__(name: str) -> object:
        # OpenSSL and the solver's tables would double the time to import, so they load when named.
        if name in __all__:
            for module in ("dealing", "solver", "strength"):
                exports = vars(import_module(f"{__name__}.{module}"))
                if name in exports:
                    return globals().setdefault(name, exports[name])
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "DECK",
    "HAND_SIZE",
    "JOKER",
    "LOW_POSITIONS",
    "MAX_AMOUNT",
    "MAX_PLAYERS",
    "MIN_PLAYERS",
    "ONE_BET",
    "PRESETS",
    "RULES_VERSION",
    "SHUFFLE_VERSION",
    "SPECIAL",
    "SPECIAL_CATEGORIES",
    "STANDARD",
    "Amounts",
    "Card",
    "Category",
    "Duel",
    "HandValue",
    "PayTable",
    "RatedSetting",
    "Review",
    "Setting",
    "Strength",
    "best_settings",
    "bot_setting",
    "card",
    "cards",
    "commitment",
    "cut_commitment",
    "deal",
    "duels",
    "evaluate",
    "house_way",
    "legal_settings",
    "review",
    "round_seed",
    "settle",
    "shuffle",
    "spell",
]
