"""The outcomes of an audit: a broken rule, a remark, or a file that it cannot read."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from paigow_tools.output.text import printable

MAX_FINDINGS = 200
MAX_EXAMPLES = 10


class Rule(StrEnum):
    COMPLETE = "complete"
    SIGNATURE = "signature"
    READABLE_COPY = "readable-copy"
    SEQUENCE = "sequence"
    CHAIN = "chain"
    CLOCK = "clock"
    SEED = "seed"
    ENTROPY = "entropy"
    LOCK = "lock"
    CUT = "cut"
    DEAL = "deal"
    SETTING = "setting"
    TIMEOUT = "timeout"
    TERMS = "terms"
    PAYOUT = "payout"
    STACK = "stack"
    ALLOWED = "allowed"
    LEDGER = "ledger"
    RECEIPT = "receipt"
    TREE = "tree"
    WALLET = "wallet"
    WITNESS = "witness"
    EXTENDS = "extends"
    TOURNAMENT = "tournament"
    # Only an archive has these.
    SEGMENT = "segment"
    STATEMENT = "statement"
    INDEX = "index"


class Remark(StrEnum):
    """Something that is within the rules, but that a cheating operator could hide behind."""

    VOIDED = "voided_rounds"
    DEALER_RESET = "dealer_resets"
    WITHHELD = "withheld_reveals"
    NO_ENTROPY = "rounds_without_entropy"
    TIMED_OUT = "hands_set_at_time_limit"
    LOST_RECEIPT = "receipts_lost_in_restore"
    UNCUT = "rounds_no_person_cut"
    MISSED_CUT = "missed_cuts"
    UNLOCKED = "deals_without_lock"
    VOIDED_LOCK = "voided_locks"
    OWN_SHARE_MISSED = "own_shares_left_out"


class Unreadable(Exception):
    """No verdict can be given. The message names the cause."""


class UnreadableEarlier(Unreadable):
    """The fault lies in the earlier file to which an export is held."""


class Broken(Exception):
    """An event breaks a rule. Whoever catches this knows which event."""

    def __init__(self, rule: Rule, detail: str) -> None:
        super().__init__(detail)
        self.rule = rule
        self.detail = detail


def require(condition: object, otherwise: str, rule: Rule = Rule.ALLOWED) -> None:
    if not condition:
        raise Broken(rule, otherwise)


class Finding(NamedTuple):
    table: str
    seq: int
    rule: Rule
    detail: str

    @property
    def place(self) -> str:
        table = f"table {self.table}" if self.table else ""
        return f"{table}, event {self.seq}" if self.seq else table


class Claim(NamedTuple):
    """One log's word on a tournament's table. The table's own and the tournament's must agree."""

    log_id: str
    seq: int
    at_ms: int
    digest: bytes


Subject = tuple[str, str]
"""A table's id, and what is claimed of it."""


@dataclass
class Tally:
    """Gathers counts, findings and examples. Tallies add in any order.

    Its size is bounded, but for a claim or two of each tournament's table until its match comes.
    """

    counts: Counter[str] = field(default_factory=Counter)
    findings: list[Finding] = field(default_factory=list)
    examples: dict[str, list[str]] = field(default_factory=dict)
    claims: dict[Subject, Claim] = field(default_factory=dict)

    def claim(self, subject: Subject, claim: Claim) -> None:
        if (earlier := self.claims.pop(subject, None)) is None:
            self.claims[subject] = claim
            return
        table_id, what = subject
        blamed, other = (claim, earlier) if earlier.log_id == table_id else (earlier, claim)
        if other.log_id != table_id or blamed.digest != other.digest:
            detail = f"the log of table {table_id} does not show the {what} that it gives"
            self.find(blamed.log_id, blamed.seq, Rule.TOURNAMENT, detail)

    def find(self, table: str, seq: int, rule: Rule, detail: str) -> None:
        self.counts["findings"] += 1
        self.findings.append(Finding(printable(table), seq, rule, printable(detail, 600)))
        if len(self.findings) > 2 * MAX_FINDINGS:
            self.sort_and_trim()

    def note(self, what: str, example: str) -> None:
        self.counts[what] += 1
        examples = self.examples.setdefault(what, [])
        if len(examples) < MAX_EXAMPLES:
            examples.append(printable(example))

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        self.findings += other.findings
        for subject, claim in other.claims.items():
            self.claim(subject, claim)
        self.sort_and_trim()
        for what, examples in other.examples.items():
            both = self.examples.get(what, []) + examples
            self.examples[what] = sorted(both, key=_table_of)[:MAX_EXAMPLES]

    def sort_and_trim(self) -> None:
        """Puts the findings in order of table and event, and keeps the first `MAX_FINDINGS`."""
        # The sort is stable, so that an event's findings stay in the order of its checks.
        self.findings.sort(key=_order_of)
        del self.findings[MAX_FINDINGS:]


def _order_of(finding: Finding) -> tuple[bool, bool, str, int]:
    """A damaged segment comes first, as it may be the cause of the rest."""
    return finding.rule is not Rule.SEGMENT, not finding.table, finding.table, finding.seq


def _table_of(example: str) -> str:
    return example[:8]
