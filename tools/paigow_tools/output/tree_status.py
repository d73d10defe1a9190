"""Words how the tree and its witnesses stand, for `admin status` and `doctor` alike."""

from paigow_api.v1.tree_pb2 import TreeStatus
from paigow_tools.output.text import counted

LATE_MS = 60_000
NEW_EPOCH = "stop the services, and run `paigow restore --new-epoch`"


def tree_sentence(tree: TreeStatus) -> str:
    filling = ", and older rounds are still being added" if tree.filling else ""
    return f"the tree {tree.origin} has {counted(tree.size, 'leaf', 'leaves')}{filling}"


def stop_sentence(tree: TreeStatus) -> str:
    return f"no more checkpoints are signed, because {tree.stopped}" if tree.stopped else ""


def lag_sentence(tree: TreeStatus) -> str:
    is_late = tree.behind_ms > LATE_MS and not tree.stopped
    return f"the tree is {tree.behind_ms // 1000:,} s behind the log" if is_late else ""


def witness_sentence(witness: TreeStatus.Witness) -> str:
    if witness.problem:
        return f"the witness {witness.name} {witness.problem}"
    if not witness.cosigned_ms:
        return f"the witness {witness.name} has not answered yet"
    return f"the witness {witness.name} has cosigned {counted(witness.size, 'leaf', 'leaves')}"
