"""Chooses the rules and the shuffle by a round's versions, which are logged when it is dealt.

Whoever plays, pays or checks a round asks here. A new version is added beside the old ones, which
stay for as long as any log has them.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

from paigow_rules.dealing import SHUFFLE_VERSION, deal
from paigow_rules.deck import Card
from paigow_rules.evaluator import evaluate
from paigow_rules.hand_value import HandValue
from paigow_rules.house import house_way
from paigow_rules.pay_table import PayTable
from paigow_rules.setting import Setting, legal_settings
from paigow_rules.showdown import RULES_VERSION, Duel, duels, settle

Deal = Callable[[bytes, Sequence[bytes], int], list[tuple[Card, ...]]]


class Rules(NamedTuple):
    """Holds one version's answers to all that decides a round once its cards are dealt."""

    evaluate: Callable[[Sequence[Card]], HandValue]
    setting: Callable[[Sequence[Card], Iterable[int]], Setting]
    legal_settings: Callable[[Sequence[Card]], list[Setting]]
    house_way: Callable[[Sequence[Card]], Setting]
    duels: Callable[[Sequence[Setting], int, PayTable], list[Duel]]
    settle: Callable[[Sequence[Setting], int, PayTable], list[int]]


class Versioned(Protocol):
    """Names a round's versions, as its logged `Terms` do."""

    @property
    def rules_version(self) -> int: ...

    @property
    def shuffle_version(self) -> int: ...


class Versions(NamedTuple):
    rules_version: int
    shuffle_version: int


class UnknownVersion(ValueError):
    """The round was dealt by a newer release."""


RULES = {1: Rules(evaluate, Setting.of, legal_settings, house_way, duels, settle)}
SHUFFLES: dict[int, Deal] = {1: deal}
FOR_NEW_ROUNDS = Versions(RULES_VERSION, SHUFFLE_VERSION)


def is_known(round: Versioned) -> bool:
    return round.rules_version in RULES and round.shuffle_version in SHUFFLES


def rules_of(round: Versioned) -> Rules:
    """Gives the rules by which a round is played and paid.

    >>> rules_of(Versions(1, 1)).settle is settle
    True
    """
    try:
        return RULES[round.rules_version]
    except KeyError:
        raise _unknown(round) from None


def deal_of(round: Versioned) -> Deal:
    """Gives the function that deals a round's cards from its seed and entropy."""
    try:
        return SHUFFLES[round.shuffle_version]
    except KeyError:
        raise _unknown(round) from None


def _unknown(round: Versioned) -> UnknownVersion:
    return UnknownVersion(
        f"played by rules {round.rules_version} and shuffle {round.shuffle_version}, "
        "which this release does not know: upgrade paigow"
    )
