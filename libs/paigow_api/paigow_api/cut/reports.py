"""What a client has to say of a round whose cut was not as it should be."""

import json
from enum import Enum
from typing import NamedTuple

from google.protobuf.json_format import MessageToDict

from paigow_api.v1.events_pb2 import Receipt


class CutProblem(Enum):
    SECOND_LOCK = "was locked twice, which lets the server choose between decks"
    BAD_LOCK = "had a lock that this client refused to answer"
    NEVER_DEALT = "was locked, and the table went on without dealing it"
    WRONG_DEAL = "was not dealt as its lock said"
    VOIDED = "was locked, and then voided or overtaken by a restore from backup"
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
