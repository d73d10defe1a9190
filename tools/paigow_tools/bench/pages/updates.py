"""Reads what a bench page needs of an answer or an update, whether binary or JSON."""

from typing import Any

from google.protobuf.json_format import ParseDict

from paigow_api.v1 import table_pb2 as pb
from paigow_tools.bench.pages.socket import Json


def seq_of(answer: Any) -> int:
    return int(answer["seq"] if isinstance(answer, dict) else answer.seq)


def from_json(update: Json) -> pb.WatchTableResponse:
    """Leaves out what no decision needs, since parsing JSON into a message is slow."""
    update["events"] = [
        {"roundDealt": {"cut": {"missed": event["roundDealt"].get("cut", {}).get("missed", [])}}}
        for event in update["events"]
        if "roundDealt" in event
    ]
    update["rounds"] = [
        {
            "reference": round["reference"],
            "number": round["number"],
            "hands": [{"playerId": h["playerId"], "setBy": h["setBy"]} for h in round["hands"]],
        }
        for round in update["rounds"]
    ]
    if hand := update.get("hand"):
        del hand["splits"]
    if view := update.get("view"):
        del view["rules"]
        view["seats"] = [
            {name: seat[name] for name in ("number", "playerId", "ready", "cutCommitment")}
            for seat in view["seats"]
        ]
    return ParseDict(update, pb.WatchTableResponse(), ignore_unknown_fields=True)


def apply_changes(view: pb.TableView, changes: pb.ViewChanges) -> None:
    for field, value in changes.ListFields():
        if field.name == "seats":
            for changed in value:
                seat = view.seats[changed.number - 1]
                for seat_field, seat_value in changed.ListFields():
                    setattr(seat, seat_field.name, seat_value)
        elif field.name != "waiting":
            setattr(view, field.name, value)
