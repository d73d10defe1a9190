"""What a client has to say of a round whose cut was not as it should be."""

import json
import logging
from collections import deque
from enum import Enum
from typing import NamedTuple

from google.protobuf.json_format import MessageToDict

from paigow_api.v1.events_pb2 import Receipt

log = logging.getLogger("paigow_api.cut")

REPORTS_KEPT = 256
# A problem that accuses nobody is logged when it has come this many times running.
LOGGED_AT = (1, 10, 100, 1000)


class CutProblem(Enum):
    SECOND_LOCK = "was locked twice, which lets the server choose between decks"
    BAD_LOCK = "had a lock that this client refused to answer"
    NEVER_DEALT = "was locked, and the table went on without dealing it"
    WRONG_DEAL = "was not dealt as its lock said"
    VOIDED = "was locked, and then voided or overtaken by a restore from backup"
    RESTORED = "follows a restore from backup, after which a round may be dealt again"
    UNCHECKED = "was locked, and could not be checked"
    LEFT_OUT = "was dealt without this player's share"
    CUT_OFF = "was dealt with no cut, which the server has turned off"


_NEVER_HONEST = frozenset(
    {CutProblem.SECOND_LOCK, CutProblem.BAD_LOCK, CutProblem.NEVER_DEALT, CutProblem.WRONG_DEAL}
)


class CutReport(NamedTuple):
    problem: CutProblem
    reference: str
    detail: str = ""
    receipts: tuple[Receipt, ...] = ()

    @property
    def accuses(self) -> bool:
        """Whether no honest server does this. The others can come of a slow line or an outage."""
        return self.problem in _NEVER_HONEST

    def receipts_file(self) -> str:
        """Returns the evidence as a file that `paigow audit verify` reads."""
        receipts = [MessageToDict(receipt) for receipt in self.receipts]
        return json.dumps({"format": "paigow-receipts", "version": 1, "receipts": receipts})

    def __str__(self) -> str:
        return f"round {self.reference} {self.problem.value}{self.detail and ': '}{self.detail}"


class ReportLog:
    """Keeps a table's last reports, and logs them."""

    def __init__(self) -> None:
        self.kept: deque[CutReport] = deque(maxlen=REPORTS_KEPT)
        self._in_a_row = 0

    def add(self, report: CutReport) -> None:
        self._in_a_row = self._in_a_row + 1 if self._continues_a_run(report) else 1
        self.kept.append(report)
        if report.accuses:
            log.error("%s. The evidence: %s", report, report.receipts_file())
        elif self._in_a_row in LOGGED_AT:
            run = f" ({self._in_a_row} rounds running)" if self._in_a_row > 1 else ""
            log.warning("%s%s", report, run)

    def _continues_a_run(self, report: CutReport) -> bool:
        if not self.kept or self.kept[-1].problem is not report.problem:
            return False
        return _number(report) == _number(self.kept[-1]) + 1


def _number(report: CutReport) -> int:
    return int(report.reference.rpartition("-")[2])
