"""Says how a tree stands, and whether it may still be signed."""

from collections.abc import Sequence

from paigow_api.tree.notes import Key
from paigow_api.v1.tree_pb2 import TreeStatus
from paigow_runtime.database import Database
from paigow_table.tree.store import Tree, TreeStore

_WITNESSES = "SELECT key, size, cosigned_ms, problem FROM witnesses WHERE tree = $1"


def why_stopped(tree: Tree, witnesses: Sequence[Key]) -> str:
    """Returns why a new checkpoint might disagree with one that was signed, or else ""."""
    if tree.lost:
        return "Postgres has lost leaves that were signed"
    if tree.tables_are_stopped:
        return "Postgres has lost commits"
    # A witness's word is no proof, so it counts only while the operator still names that witness.
    for key in witnesses:
        if str(key) in tree.contradicted_by:
            return f"the witness {key.name} has seen a checkpoint that Postgres does not hold"
    return ""


async def describe_tree(database: Database, witnesses: Sequence[Key]) -> TreeStatus | None:
    tree = await TreeStore(database).read(await database.fetchval("SELECT id FROM epoch"))
    if tree is None:
        return None
    status = TreeStatus(
        origin=tree.checkpoint.origin,
        size=tree.note_size,
        behind_ms=max(0, int((tree.read_at - tree.looked_at).total_seconds() * 1000)),
        filling=tree.filling,
        stopped=why_stopped(tree, witnesses),
    )
    answers = {key: rest for key, *rest in await database.fetch(_WITNESSES, tree.id)}
    for key in witnesses:
        size, cosigned_ms, problem = answers.get(str(key), (0, 0, ""))
        status.witnesses.add(name=key.name, size=size, cosigned_ms=cosigned_ms, problem=problem)
    return status
