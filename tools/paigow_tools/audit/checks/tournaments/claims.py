"""What a tournament's log and its tables' logs both say, as digests that are cheap to hold."""

from collections.abc import Iterable
from hashlib import sha256

from google.protobuf.message import Message

from paigow_api.v1.audit_pb2 import Manifest, Selection
from paigow_api.v1.events_pb2 import Event, PlayersSeated, Score, Seated, StageScored, TableOpened
from paigow_api.v1.game_pb2 import TableRules
from paigow_tools.audit.findings import Claim, Rule, Tally

SEATING, SCORES = "rules and players", "scores"
# An export reads one log after another while play goes on, and services' clocks differ.
MARGIN_MS = 60_000
# Without this bound, a forged score dated far ahead would be spared by every export.
LONGEST_EXPORT_MS = 24 * 3600 * 1000


def claim_seating(
    tally: Tally,
    table_id: str,
    by: Event,
    rules: TableRules,
    private: bool,
    players: Iterable[Seated],
) -> None:
    opened = TableOpened(rules=rules, private=private)
    opened.rules.tournament.ClearField("arrival_wait_ms")
    tally.claim((table_id, SEATING), _claim(by, opened, PlayersSeated(players=players)))


def claim_scores(tally: Tally, table_id: str, by: Event, scores: Iterable[Score]) -> None:
    tally.claim((table_id, SCORES), _claim(by, StageScored(scores=scores)))


def _claim(by: Event, *parts: Message) -> Claim:
    digests = [sha256(part.SerializeToString(deterministic=True)).digest() for part in parts]
    return Claim(by.table_id, by.seq, by.at_ms, sha256(b"".join(digests)).digest())


def judge_unmatched(tally: Tally, manifest: Manifest) -> None:
    """Call it after the whole export. A table follows its seating, and scores follow a table."""
    # After any finding a log's claims may be missing, and must not be reported again.
    has_all = manifest.selection == Selection() and not tally.counts["findings"]
    for (table_id, what), claim in sorted(tally.claims.items()):
        if (claim.log_id == table_id) != (what == SEATING):
            continue
        if has_all and not -MARGIN_MS <= claim.at_ms - manifest.began_ms <= LONGEST_EXPORT_MS:
            detail = f"table {table_id} has not played the rounds that it scores"
            if what == SEATING:
                detail = "the tournament that it names did not seat this table"
            tally.find(claim.log_id, claim.seq, Rule.TOURNAMENT, detail)
        else:
            tally.note("unmatched_scores" if what == SCORES else "unmatched_tables", table_id)
