"""Exports that break a rule of the chain, the readable copy, the manifest or the ledger."""

from collections.abc import Callable, Iterator
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from paigow_api.v1.audit_pb2 import LedgerEntry, TableRange
from paigow_table.domain import commands
from tests.tools.audit.made_logs import BEN, Game, export_lines, table_id, the

from .cases import (
    CHIPS,
    NO_VERDICT,
    OTHER,
    SOUND,
    Case,
    assign,
    at_last,
    exported,
    opened,
    seated,
)


def cases() -> Iterator[Case]:
    yield from _chain()
    yield from _manifest()
    yield from _ledger()


def _chain() -> Iterator[Case]:
    events = seated().events
    events[-1].seq += 1
    yield at_last(
        "sequence",
        "a number is skipped",
        events,
        cook=lambda r, _: assign(r, last_seq=6, log_seq=6),
    )
    events = seated().events
    events[-1].table_id = table_id(2)
    yield at_last("sequence", "an event of another table", events)
    events = seated().events
    events[-1].at_ms = events[-2].at_ms - 1
    yield at_last("clock", "an event dated before the one before", events)
    events = seated().events
    honest = exported(events)
    events[-2].at_ms += 1
    lines = exported(events)
    lines[-3] = honest[-3]
    yield Case("chain", "an event holds the hash of another version of the one before", lines, 5)
    events = seated().events
    yield at_last("chain", "a head of another log", events, cook=lambda r, _: assign(r, head=OTHER))
    for name, old, new in [
        ("a changed number", f'"amount":{CHIPS}', '"amount":9000'),
        ("a member that the bytes lack", '"top_up":false', '"top_up":false,"bonus":5'),
        ("0 for false", '"top_up":false', '"top_up":0'),
    ]:
        lines = [*honest[:-2], honest[-2].replace(old, new), honest[-1]]
        yield Case("readable-copy", name, lines, 5)
    lines = [honest[0], honest[1].replace('"log_seq":5', '"log_seq":4'), *honest[2:]]
    yield Case("readable-copy", "a changed number in a table's line", lines)
    lines = [*honest[:-2], honest[-2].replace(',"top_up":false', ""), honest[-1]]
    yield Case(SOUND, "a copy that leaves out a false field", lines)
    events[-2].at_ms -= 1
    events[-1].version = 2
    yield Case(NO_VERDICT, "an event of a later format", exported(events))


def _manifest() -> Iterator[Case]:
    events = seated().events
    honest, stranger = exported(events), Ed25519PrivateKey.from_private_bytes(OTHER)
    yield Case("signature", "signed by another key", exported(events, signer=stranger), table="")
    lines = [*exported(events[:3])[:-1], honest[-1]]
    yield Case("signature", "the manifest of a longer log", lines, table="")
    yield Case("signature", "a wrong count of tables", exported(events, tables=1), table="")
    yield Case("signature", "a wrong count of entries", exported(events, entries=1), table="")
    lines = exported(events, lag=0)
    lines[4] = exported(events, lag=0, cook=lambda _, posted: assign(posted[0], entry_id=9))[4]
    yield Case("signature", "a ledger entry that is not the one signed", lines, table="")
    yield Case("complete", "no manifest", honest[:-1], table="")
    yield Case("complete", "the last event is missing", [*honest[:-2], honest[-1]], 5)
    lines = exported(events, cook=lambda stretch, _: assign(stretch, follows=table_id(0)))
    yield Case("complete", "the table before is missing", lines, table=table_id(0))
    lines = list(export_lines([opened().events, Game(2).events]))
    yield Case("complete", "the last table is missing", lines[:3] + lines[5:], table=table_id(2))


def _ledger() -> Iterator[Case]:
    game = seated().play(1)
    game.do(commands.Stand(BEN))
    arriving = game.do(commands.Sit(BEN, buy_in=CHIPS))[0]
    game.append(buy_in_cancelled={"player_id": BEN, "buy_in": arriving.seq})
    events, last = game.events, game.table.seq
    ended, stood = the(events, "showdown").seq, the(events, "player_stood").seq

    def cooked(name: str, seq: int, cook: Callable[[TableRange, list[LedgerEntry]], Any]) -> Case:
        return Case("ledger", name, exported(events, lag=0, cook=cook), seq)

    yield Case(SOUND, "a round, a cash-out and a refund, all posted", exported(events, lag=0))
    yield cooked("chips reach a stack that left no wallet", 3, lambda _, posted: posted.pop(0))
    yield cooked("a buy-in reaches no stack", 3, lambda _, posted: posted.pop(1))
    yield cooked("a round is not posted", ended, lambda _, posted: posted.pop(4))
    yield cooked("a round is posted twice", ended, lambda _, posted: posted.insert(4, posted[4]))
    yield cooked("a round's entry is skimmed", ended, lambda _, posted: _skim(posted[4]))
    yield cooked("a cash-out is skimmed", stood, lambda _, posted: _skim(posted[5]))
    yield cooked("a refund is not posted", last, lambda _, posted: posted.pop())
    yield cooked("posted from another log", last, lambda r, _: assign(r.ledger, hash=OTHER))
    yield cooked("a wrong stack", last, lambda r, _: assign(r.ledger.stacks[0], chips=7))
    yield cooked("a stack that is not 0 is left out", last, lambda r, _: r.ledger.stacks.pop())
    yield cooked("a ledger ahead of the log", last + 1, lambda r, _: assign(r.ledger, seq=last + 1))


def _skim(entry: LedgerEntry) -> None:
    entry.postings[0].chips -= 1
    entry.postings[1].chips += 1
