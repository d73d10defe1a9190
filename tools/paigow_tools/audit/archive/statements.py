"""Holds a segment's statement lines to its ledger entries."""

from collections import defaultdict
from operator import attrgetter

from paigow_api.log import round_reference
from paigow_api.v1.audit_pb2 import LedgerEntry
from paigow_api.v1.settlement_pb2 import ENTRY_KIND_BUY_IN, StatementLine
from paigow_tools.audit.findings import Rule, Tally
from paigow_tools.output.text import counted

_ACCOUNTS = ("wallet", "escrow", "stack")
_FACTS = attrgetter(
    "kind", "round_reference", *(f"{each}_change" for each in _ACCOUNTS), "granted_by", "reason"
)


def check_lines(
    table_id: str,
    entries: list[LedgerEntry],
    times: dict[int, int],
    lines: list[tuple[str, StatementLine]],
    tally: Tally,
) -> None:
    """`times` has each event's `at_ms` by its `seq`, and `lines` has each line with its player."""
    unmatched = defaultdict(list)
    for player_id, line in lines:
        unmatched[player_id, line.entry_id].append(line)
    faults = []
    for entry in entries:
        entry_id, kind, seq = entry.entry_id, entry.kind, entry.seq
        reference = round_reference(table_id, entry.round) if entry.round else ""
        for player_id, changes in _changes(entry).items():
            found = unmatched.pop((player_id, entry_id), [])
            # Settlement dates a buy-in by its own clock, and any other entry by its event.
            at_ms = None if kind == ENTRY_KIND_BUY_IN else times.get(seq)
            if len(found) != 1:
                fault = f"has {counted(len(found), 'line')} for entry {entry_id}"
            elif _FACTS(found[0]) != (kind, reference, *changes, "", ""):
                fault = f"has a line that is not what entry {entry_id} posts"
            elif at_ms not in (None, found[0].at_ms):
                fault = f"dates entry {entry_id} otherwise than its event"
            else:
                continue
            faults.append((seq, player_id, fault))
    faults += [(0, who, f"has a line of entry {id}, which is not theirs") for who, id in unmatched]
    tally.counts["lines"] += len(lines)
    if faults:
        seq, player_id, fault = faults[0]
        more = f"; {counted(len(faults) - 1, 'more line')} at fault" * (len(faults) > 1)
        tally.find(table_id, seq, Rule.STATEMENT, f"the statement of {player_id} {fault}{more}")


def _changes(entry: LedgerEntry) -> dict[str, list[int]]:
    """Returns each player's change in each account."""
    changes: dict[str, list[int]] = {}
    for posting in entry.postings[:]:
        own = changes.setdefault(posting.player_id, [0, 0, 0])
        # The ledger's check reports any other account.
        if (account := posting.account) in _ACCOUNTS:
            own[_ACCOUNTS.index(account)] += posting.chips
    return changes
