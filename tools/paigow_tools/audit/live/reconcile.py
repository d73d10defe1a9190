"""Compares a running service's ledger with its log, and tells lag from loss."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1.audit_pb2_grpc import SettlementAuditServiceStub, TableAuditServiceStub
from paigow_api.v1.settlement_pb2 import GetSettlementStatusRequest
from paigow_api.v1.settlement_pb2_grpc import SettlementServiceStub
from paigow_tools.audit.checks.ledger_check import LedgerCheck
from paigow_tools.audit.findings import MAX_FINDINGS, Rule, Tally
from paigow_tools.audit.format.export_parts import decoded_event, in_file_order
from paigow_tools.staff.calls import Staff, retry_from_the_start

POLL_SECONDS = 0.25
COUNTS = (
    "tables",
    "events",
    "rounds",
    "rounds_posted",
    "rounds_not_yet_posted",
    "entries",
    "buy_ins_matched",
    "tournaments_paid",
    "stacks_equal",
    "accounts",
    "tables_behind",
    "events_behind",
)


class Lag(NamedTuple):
    table: str
    posted_seq: int
    log_seq: int


@dataclass
class Reconciliation:
    tally: Tally = field(default_factory=Tally)
    lagging: list[Lag] = field(default_factory=list)
    ledger_total: int = 0

    @property
    def is_sound(self) -> bool:
        return not self.tally.findings

    def as_json(self) -> dict[str, object]:
        return {
            "sound": self.is_sound,
            "caught_up": not self.lagging,
            **{name: self.tally.counts[name] for name in COUNTS},
            "ledger_total": self.ledger_total,
            "finding_count": self.tally.counts["findings"],
            "findings": [finding._asdict() for finding in self.tally.findings],
            "lagging": [lag._asdict() for lag in self.lagging],
        }


async def reconcile(auditor: Staff, wait: float) -> Reconciliation:
    goals = await wait_for_settlement(auditor, wait)
    return await retry_from_the_start(lambda: _compare(auditor, goals))


async def wait_for_settlement(auditor: Staff, wait: float) -> dict[str, int]:
    """Waits up to `wait` seconds for settlement to post all that the log holds now.

    Play goes on, so the goals are fixed at the start. It returns those of the tables then behind.
    """
    deadline = time.monotonic() + wait
    goals = await retry_from_the_start(lambda: _behind(auditor, None))
    while goals and time.monotonic() < deadline:
        await asyncio.sleep(POLL_SECONDS)
        if not await retry_from_the_start(lambda: _behind(auditor, goals)):
            break
    return goals


async def _behind(auditor: Staff, goals: dict[str, int] | None) -> dict[str, int]:
    """Returns the goal of each table that is short of it, unless the table is quarantined."""
    behind = {}
    rpc = TableAuditServiceStub(auditor.channel).ListRanges
    async for page in auditor.stream(rpc, pb.ListRangesRequest()):
        for table_range in page.ranges:
            goal = table_range.log_seq if goals is None else goals.get(table_range.table_id, 0)
            if table_range.ledger.seq < goal and not table_range.ledger.hold:
                behind[table_range.table_id] = goal
    return behind


async def _compare(auditor: Staff, goals: dict[str, int]) -> Reconciliation:
    result = Reconciliation()
    tally = result.tally
    # The ledger is read before the log, so that a sound ledger cannot seem to be ahead.
    last_entries = await _check_accounts(auditor, tally)
    ledger_check = None
    rpc = TableAuditServiceStub(auditor.channel).ExportLog
    async for part in auditor.stream(rpc, pb.ExportLogRequest()):
        if ledger_check and (part.table or part.manifest):
            ledger_check.finish()
        if part.table:
            table_range = pb.TableRange.FromString(part.table)
            ledger_check = LedgerCheck(table_range, tally)
            _check_position(table_range, goals, last_entries.pop(table_range.table_id, 0), result)
        if ledger_check:
            _take(part, ledger_check, tally)
    for table_id, seq in last_entries.items():
        tally.find(table_id, seq, Rule.LEDGER, "the ledger has entries for a table with no log")
    rpc_status = SettlementServiceStub(auditor.channel).GetSettlementStatus
    result.ledger_total = (
        await auditor.call(rpc_status, GetSettlementStatusRequest())
    ).ledger_total
    if result.ledger_total:
        tally.find("", 0, Rule.LEDGER, f"all accounts sum to {result.ledger_total:+,}, not to 0")
    tally.sort_and_trim()
    return result


async def _check_accounts(auditor: Staff, tally: Tally) -> dict[str, int]:
    """Checks each balance, and returns the seq of each table's last ledger entry."""
    last_entries: dict[str, int] = {}
    rpc = SettlementAuditServiceStub(auditor.channel).SurveyLedger
    async for part in auditor.stream(rpc, pb.SurveyLedgerRequest()):
        last_entries.update(part.last_entries)
        tally.counts["accounts"] += len(part.accounts)
        for each in part.accounts:
            if each.balance != each.posted:
                name = f"{each.account} of {each.player_id}" if each.player_id else "mint"
                detail = f"the {name} holds {each.balance:,}, and its postings {each.posted:,}"
                tally.find("", 0, Rule.LEDGER, detail)
        for entry_id in part.stray_entry_ids:
            detail = f"entry {entry_id} has no event, and is no grant or take-back on record"
            tally.find("", 0, Rule.LEDGER, detail)
    return last_entries


def _check_position(
    table_range: pb.TableRange, goals: dict[str, int], last_entry: int, result: Reconciliation
) -> None:
    table_id, ledger, tally = table_range.table_id, table_range.ledger, result.tally
    tally.counts["tables"] += 1
    if last_entry > table_range.log_seq:
        detail = f"the ledger has an entry for it, and the log ends at {table_range.log_seq}"
        tally.find(table_id, last_entry, Rule.LEDGER, detail)
    if ledger.hold:
        tally.find(table_id, ledger.seq + 1, Rule.LEDGER, f"it is quarantined: {ledger.hold}")
    elif ledger.seq < (goal := goals.get(table_id, 0)):
        tally.counts["tables_behind"] += 1
        tally.counts["events_behind"] += goal - ledger.seq
        if len(result.lagging) < MAX_FINDINGS:
            result.lagging.append(Lag(table_id, ledger.seq, goal))


def _take(part: pb.ExportLogResponse, ledger_check: LedgerCheck, tally: Tally) -> None:
    for kind, encoded in in_file_order(part):
        if kind == "entry":
            ledger_check.take_entry(pb.LedgerEntry.FromString(encoded))
        else:
            event = decoded_event(encoded)
            ledger_check.take_event(event, event.seq, event.WhichOneof("kind") or "", encoded)
            tally.counts["events"] += 1
            tally.counts["rounds"] += event.HasField("showdown") and not event.tournament_id
