"""Makes the ledger's entries: which chips a grant, a take-back, a buy-in or an event moves."""

from typing import Literal, NamedTuple

from paigow_api.v1 import settlement_pb2 as pb
from paigow_api.v1.events_pb2 import Event

Account = Literal["mint", "wallet", "escrow", "stack"]

# `of_event` returns an entry only for these kinds of event.
MOVING_CHIPS = frozenset(
    {"showdown", "buy_in_completed", "buy_in_cancelled", "player_stood", "tournament_ended"}
)


class Posting(NamedTuple):
    player_id: str
    account: Account
    amount: int


class Entry(NamedTuple):
    kind: pb.EntryKind.ValueType
    at_ms: int
    postings: tuple[Posting, ...]
    table_id: str = ""
    seq: int | None = None
    round: int | None = None


def _move(player_id: str, amount: int, source: Account, target: Account) -> tuple[Posting, ...]:
    payer, payee = ("" if account == "mint" else player_id for account in (source, target))
    return Posting(payer, source, -amount), Posting(payee, target, amount)


def grant(kind: pb.EntryKind.ValueType, player_id: str, amount: int, at_ms: int) -> Entry:
    return Entry(kind, at_ms, _move(player_id, amount, "mint", "wallet"))


def take_back(player_id: str, amount: int, at_ms: int) -> Entry:
    return Entry(pb.ENTRY_KIND_TAKE_BACK, at_ms, _move(player_id, amount, "wallet", "mint"))


def buy_in(table_id: str, seq: int, player_id: str, amount: int, at_ms: int) -> Entry:
    postings = _move(player_id, amount, "wallet", "escrow")
    return Entry(pb.ENTRY_KIND_BUY_IN, at_ms, postings, table_id, seq)


def of_event(event: Event, escrowed: int = 0) -> Entry | None:
    """Returns an event's entry, if any. `escrowed` is what a cancelled buy-in had taken."""
    round = None
    match event.WhichOneof("kind"):
        case "showdown" if not event.tournament_id:
            kind, round = pb.ENTRY_KIND_ROUND, event.showdown.round
            hands = event.showdown.hands[:]
            postings = tuple([Posting(hand.player_id, "stack", hand.chips) for hand in hands])
        case "buy_in_completed":
            kind, bought = pb.ENTRY_KIND_TO_STACK, event.buy_in_completed
            postings = _move(bought.player_id, bought.amount, "escrow", "stack")
        case "buy_in_cancelled" if escrowed:
            kind = pb.ENTRY_KIND_REFUND
            postings = _move(event.buy_in_cancelled.player_id, escrowed, "escrow", "wallet")
        case "player_stood":
            kind, stood = pb.ENTRY_KIND_CASH_OUT, event.player_stood
            postings = _move(stood.player_id, stood.stack, "stack", "wallet")
        case "tournament_ended" if event.tournament_ended.fee and event.tournament_ended.payments:
            ended = event.tournament_ended
            kind = pb.ENTRY_KIND_FEES_RETURNED if ended.cancelled else pb.ENTRY_KIND_PRIZES
            fees = [Posting(each.player_id, "stack", -ended.fee) for each in ended.payments]
            paid = [Posting(p.player_id, "wallet", p.chips) for p in ended.payments if p.chips]
            postings = (*fees, *paid)
        case _:
            return None
    return Entry(kind, event.at_ms, postings, event.table_id, event.seq, round)
