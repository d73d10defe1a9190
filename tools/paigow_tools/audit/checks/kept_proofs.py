"""Checks the checkpoints and proofs that a player kept with their receipts."""

from collections.abc import Collection, Sequence

from paigow_api.log import event_hash, round_reference
from paigow_api.tree.leaves import content_of
from paigow_api.tree.merkle import is_included
from paigow_tools.audit.checks.proofs.tree import TreeProof
from paigow_tools.audit.findings import Rule, Tally
from paigow_tools.audit.format.receipts_file import KeptCheckpoint, KeptReceipt


def check_kept_proofs(
    kept: Sequence[KeptCheckpoint],
    receipts: Sequence[KeptReceipt],
    keys: Collection[bytes],
    tally: Tally,
    exported: TreeProof | None = None,
) -> None:
    """With no `keys`, it takes every checkpoint to be the operator's."""
    roots: dict[tuple[str, int], set[bytes]] = {}
    proved = set()
    for note, proofs in kept:
        origin, size, root = note.checkpoint
        if keys and not note.is_signed_by_any(keys):
            detail = f"no trusted key signs the kept checkpoint of {size:,} leaves"
            tally.find("", 0, Rule.SIGNATURE, detail)
            continue
        roots.setdefault((origin, size), set()).add(root)
        for index, leaf, hashes in proofs:
            if is_included(leaf, index, hashes, size, root):
                proved.add(content_of(leaf))
            else:
                detail = f"the kept proof of leaf {index:,} does not lead to its checkpoint"
                tally.find("", 0, Rule.TREE, detail)
    for (origin, size), differing in roots.items():
        if exported and origin == exported.checkpoint.origin and size <= exported.checkpoint.size:
            differing.update(filter(None, [exported.root_at(size)]))
        if len(differing) > 1:
            tally.find("", 0, Rule.TREE, f"{origin} has two trees of {size:,} leaves")
    showdowns = {each.receipt.event: each.event for each in receipts if each.event.showdown.round}
    for encoded, event in showdowns.items():
        if event_hash(encoded) in proved:
            tally.counts["kept_proofs"] += 1
        elif kept and not exported:
            tally.note("no_kept_proof", round_reference(event.table_id, event.showdown.round))
