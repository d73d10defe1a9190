"""What a must-fail vector is, and the short games that they are forged from.

A case says by itself which rule it breaks and where. Our verifier has no part in making one.
"""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from paigow_api.v1.events_pb2 import Event
from paigow_rules import STANDARD
from tests.tools.audit.made_logs import ANN, BEN, CAT, PUBLIC_KEY, Game, export_lines, table_id

TABLE = table_id(1)
CHIPS = 1000
OTHER = bytes(32)
"""It stands in for a hash, a seed or a share that is not the right one."""

SOUND, NO_VERDICT = "must_pass", "must_stop"


class Case(NamedTuple):
    rule: str
    """The one rule that is broken, or `SOUND` or `NO_VERDICT`."""
    name: str
    export: list[str] | None
    seq: int = 0
    table: str = TABLE
    receipts: str = ""
    witness: str = ""
    earlier: list[str] | None = None
    earlier_checkpoint: str = ""


def exported(events: list[Event], **options: Any) -> list[str]:
    """Chains and signs a log. Its ledger stands at event 1, so it has no entry to forge."""
    return list(export_lines([events], **{"lag": len(events) - 1, **options}))


def at_last(rule: str, name: str, events: list[Event], **options: Any) -> Case:
    """Makes a case of a log whose last event is the forged one."""
    return Case(rule, name, exported(events, **options), len(events))


def assign(message: object, **fields: object) -> None:
    for name, value in fields.items():
        setattr(message, name, value)


def opened(**rules: Any) -> Game:
    return Game(**{"pay_table": STANDARD, "seats": 3, **rules})


def seated(**rules: Any) -> Game:
    return opened(**rules).sit(ANN, BEN, chips=CHIPS)


def dealt() -> Game:
    return seated().lock()


def cutting() -> Game:
    """Ann and Ben cut, and Cat has revealed a value in round 1."""
    return seated(cuts=True).sit(CAT, chips=CHIPS, old=True).play(1)


def must_fail_vectors(cases: Iterable[Case]) -> tuple[dict[str, object], list[str]]:
    """Gives the cases, and each distinct line once, since most lines are in many cases."""
    numbers: dict[str, int] = {}
    lists: dict[str, list[object]] = {"must_fail": [], SOUND: [], NO_VERDICT: []}
    for case in cases:
        item: dict[str, object] = {"name": case.name}
        if case.rule not in lists:
            item |= {"rule": case.rule, "table": case.table, "seq": case.seq}
        for name, lines in (("export", case.export), ("earlier_export", case.earlier)):
            if lines:
                item[name] = [numbers.setdefault(line, len(numbers)) for line in lines]
        texts = {"witness": case.witness, "earlier_checkpoint": case.earlier_checkpoint}
        item |= {name: text for name, text in texts.items() if text}
        if case.receipts:
            item["receipts_file"] = json.loads(case.receipts)
        lists.get(case.rule, lists["must_fail"]).append(item)
    vectors: dict[str, object] = {
        "about": "Specified in docs/log-format.md, under Test vectors.",
        "public_key": PUBLIC_KEY.hex(),
        **lists,
    }
    return vectors, list(numbers)
