"""Judges from a survey whether the service is healthy, and how far each consumer lags."""

from typing import Any

from paigow_api.v1.tree_pb2 import TreeStatus
from paigow_tools.admin.survey import Survey
from paigow_tools.output.chore_status import chore_sentence, is_late
from paigow_tools.output.message_fields import fields
from paigow_tools.output.text import counted
from paigow_tools.output.tree_status import NEW_EPOCH, lag_sentence, stop_sentence, witness_sentence
from paigow_tools.stack.disk import Room

_REPLICA_FIELDS = ("service", "name", "version", "started_ms", "shards", "tables", "rounds_running")
_CHORE_FIELDS = ("name", "ever_done", "age_seconds", "max_age_seconds")


def describe_status(found: Survey, room: Room | None) -> dict[str, Any]:
    """Returns the problems, the replicas and the lag as a JSON object.

    `room` is that of the stack's disk, which can be seen only on its own machine.
    """
    table, problems = found.table, [f"{name} does not answer" for name in found.silent]
    lag: dict[str, int | None] = {"relay": table.events_to_relay if table and table.kafka else None}
    for name, consumer in (("lobby", found.lobby), ("settlement", found.settlement)):
        # They are not read at one instant, so a consumer can look a little ahead.
        lag[name] = max(0, table.events - consumer.progress.events) if table and consumer else None
        if consumer and (held := consumer.progress.tables_held):
            where = "`paigow admin quarantine`" if name == "settlement" else "its log"
            problems.append(f"{name} holds {counted(held, 'table')}: see {where}")
    if table and (free := table.shards - table.shards_leased):
        problems.append(f"no replica has {free} of the {table.shards} shards")
    if table and table.tables_stopped:
        stopped = counted(table.tables_stopped, "table")
        problems.append(f"Postgres has lost commits, which has stopped {stopped}: {NEW_EPOCH}")
    warnings = [str(room)] if room and room.state == "low" else []
    tree = table.tree if table and table.HasField("tree") else None
    if tree:
        # Stopped tables have their own line, with the same cure.
        if tree.stopped and not (table and table.tables_stopped):
            problems.append(f"{stop_sentence(tree)}: {NEW_EPOCH}")
        warnings += filter(None, [lag_sentence(tree)])
        warnings += [witness_sentence(each) for each in tree.witnesses if each.problem]
    chores = table.chores if table else ()
    warnings += [chore_sentence(each) for each in chores if is_late(each)]
    if room and room.state == "full":
        problems.append(str(room))
    log = ("shards", "shards_leased", "open_tables", "events", "epoch", "maintenance", "drained")
    return {
        "healthy": not problems,
        "problems": problems,
        "warnings": warnings,
        "replicas": [fields(each, *_REPLICA_FIELDS) for each in found.replicas],
        **(fields(table, *log) if table else dict.fromkeys(log)),
        "feed": table and ("kafka" if table.kafka else "direct"),
        "events_behind": lag,
        "cut_held_off": sorted({each.cut_held_off for each in found.replicas} - {""}),
        "tree": tree and _tree_fields(tree),
        "chores": [fields(each, *_CHORE_FIELDS) for each in chores],
    }


def _tree_fields(tree: TreeStatus) -> dict[str, Any]:
    witnesses = [fields(w, "name", "size", "cosigned_ms", "problem") for w in tree.witnesses]
    described = fields(tree, "origin", "size", "behind_ms", "filling", "stopped")
    return {**described, "witnesses": witnesses}
