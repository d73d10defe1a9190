"""Works out the tables' columns, for many rounds or entries at once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from paigow_api.log import round_reference
from paigow_api.v1.events_pb2 import SetBy
from paigow_api.v1.settlement_pb2 import EntryKind
from paigow_rules import DECK, HAND_SIZE, LOW_POSITIONS, ONE_BET, Category
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.integrity.batch import Batch, pick
from paigow_tools.audit.tables.facts import Played, Posted
from paigow_tools.audit.tables.schemas import BET_DECIMALS
from paigow_tools.strategy.hands import CATEGORY_SHIFT, Integers, winnings
from paigow_tools.strategy.ratings import best_splits

Columns = dict[str, Any]

_IS_LOW = np.array([[at in low for at in range(HAND_SIZE)] for low in LOW_POSITIONS])
_CARD_NAMES = pa.array([card.name for card in DECK])
_CATEGORIES = pa.array([category.label for category in Category])
_OUTCOMES = pa.array(["lose", "tie", "win"])


def columns_of_rounds(played: Sequence[Played]) -> Iterator[tuple[str, Columns]]:
    """Yields each table's name with its columns. The rounds must share a pay table."""
    batch = Batch([each.round for each in played])
    round_ids = pa.array([round_reference(each.table_id, each.number) for each in batch.rounds])
    hands = _hands(played, batch, round_ids)
    duels = _duels(batch, hands)
    yield "rounds", _rounds(played, batch, round_ids, hands["chips"])
    yield "hands", hands
    yield "duels", duels


def _rounds(
    played: Sequence[Played], batch: Batch, round_ids: pa.Array, chips: Integers
) -> Columns:
    rounds = batch.rounds
    return {
        "round_id": round_ids,
        "table_id": [each.table_id for each in rounds],
        "round": [each.number for each in rounds],
        "seq": [each.seq for each in played],
        "time_utc": [each.at_ms for each in rounds],
        "seconds": [each.seconds for each in played],
        "stake": [each.stake for each in played],
        "private": [each.private for each in played],
        "pay_table": [batch.pay_table.name] * len(rounds),
        "bet": [each.bet for each in rounds],
        "players": np.bincount(batch.round),
        "chips_moved": _sums(np.maximum(chips, 0), batch.round),
        "lacked_a_share": [each.lacked_a_share for each in rounds],
        "tournament_id": [each.tournament_id for each in played],
    }


def _hands(played: Sequence[Played], batch: Batch, round_ids: pa.Array) -> Columns:
    shown = [hand for each in played for hand in each.hands]
    # As in a player's review, a setting that is as good as any is itself the best.
    best = np.where(batch.gave_up > 0, best_splits(batch.ratings, batch.splits), batch.split)
    return {
        "round_id": round_ids.take(batch.round),
        "time_utc": batch.at_ms,
        "player_id": pa.array(batch.player_ids).take(batch.player),
        "seat": batch.seat,
        "bot": [bot for each in played for bot in each.bots],
        "set_by": _enum_words(SetBy, "SET_BY_", (hand.set_by for hand in shown)),
        "high": _spelled(batch.cards, ~_IS_LOW[batch.split]),
        "low": _spelled(batch.cards, _IS_LOW[batch.split]),
        "high_category": _category(batch.played.high),
        "low_category": _category(batch.played.low),
        "dealt_category": _category(batch.splits.high.max(axis=1)),
        "best_low": _spelled(batch.cards, _IS_LOW[best]),
        "best_expected": batch.ratings.max(axis=1).round(BET_DECIMALS),
        "gave_up": batch.gave_up.round(BET_DECIMALS),
        "chips": np.array([hand.chips for hand in shown]),
        "stack": [hand.stack for hand in shown],
    }


def _duels(batch: Batch, hands: Columns) -> Columns:
    """The log has only each hand's total, so its duels are worked out and must add up to that."""
    ours, theirs = pick(batch.played, batch.own), pick(batch.played, batch.other)
    amounts = winnings(ours, theirs, batch.pay_table)
    # `Batch.chips` works in floats, which would lose a chip of a very large bet.
    bets = np.array([each.bet for each in batch.rounds])[batch.round[batch.own]]
    chips = np.sign(amounts) * (bets * np.abs(amounts) // ONE_BET)
    if (wrong := np.flatnonzero(_sums(chips, batch.own) != hands["chips"])).size:
        reference = batch.round_of(wrong[0]).reference
        raise Unreadable(f"round {reference} is not paid by its pay table; `verify` says how")
    high, low = np.sign(ours.high - theirs.high), np.sign(ours.low - theirs.low)
    winning_category = np.maximum(ours.high, theirs.high) >> CATEGORY_SHIFT
    return {
        "round_id": hands["round_id"].take(batch.own),
        "player_id": hands["player_id"].take(batch.own),
        "opponent_id": hands["player_id"].take(batch.other),
        "high": _OUTCOMES.take(high + 1),
        "low": _OUTCOMES.take(low + 1),
        "special": (high != 0) & np.isin(winning_category, list(batch.pay_table.special)),
        "chips": chips,
    }


def columns_of_entries(entries: Sequence[Posted]) -> Columns:
    postings = [posting for entry in entries for posting in entry.postings]
    of_entry = [entry for entry in entries for _ in entry.postings]
    return {
        "entry_id": [entry.entry_id for entry in of_entry],
        "kind": _enum_words(EntryKind, "ENTRY_KIND_", (entry.kind for entry in of_entry)),
        "time_utc": [entry.at_ms for entry in of_entry],
        "player_id": [posting.player_id or None for posting in postings],
        "account": [posting.account for posting in postings],
        "chips": [posting.chips for posting in postings],
        "table_id": [entry.table_id for entry in of_entry],
        "seq": [entry.seq for entry in of_entry],
        "round_id": [entry.round_id for entry in of_entry],
    }


def _sums(chips: Integers, groups: Integers) -> Integers:
    """Adds up each group's chips. The groups count from 0, in order."""
    sums = np.zeros(groups[-1] + 1, np.int64)
    np.add.at(sums, groups, chips)
    return sums


def _spelled(sevens: Integers, chosen: Any) -> pa.Array:
    """Writes the chosen cards of each hand, highest first."""
    ascending = np.sort(sevens[chosen].reshape(len(sevens), -1))
    return pc.binary_join_element_wise(*map(_CARD_NAMES.take, ascending.T[::-1]), " ")


def _category(codes: Integers) -> pa.Array:
    return _CATEGORIES.take(codes >> CATEGORY_SHIFT)


def _enum_words(enum: Any, prefix: str, numbers: Iterable[int]) -> list[str | None]:
    words = {n: name.removeprefix(prefix).lower().replace("_", " ") for name, n in enum.items()}
    return [words.get(number) for number in numbers]
