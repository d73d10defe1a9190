"""Checks the checkpoints and proofs that a player kept with their receipts."""

from collections.abc import Collection, Sequence

from paigow_api.log import event_hash, round_reference
from paigow_api.tree.leaves import content_of
from paigow_api.tree.merkle import is_included
from paigow_api.tree.notes import Checkpoint
from paigow_tools.audit.findings import Rule, Tally
from paigow_tools.audit.format.receipts_file import KeptCheckpoint, KeptReceipt


def check_kept_proofs(
    kept: Sequence[KeptCheckpoint],
    receipts: Sequence[KeptReceipt],
    keys: Collection[bytes],
    tally: Tally,
) -> list[Checkpoint]:
    """Returns the checkpoints that the operator signed. With no `keys`, it takes them all to be."""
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
                tally.find("", 0, Rule.RECEIPT, detail)
    for (origin, size), differing in roots.items():
        if len(differing) > 1:
            tally.find("", 0, Rule.RECEIPT, f"{origin} has two trees of {size:,} leaves")
    showdowns = {each.receipt.event: each.event for each in receipts if each.event.showdown.round}
    for encoded, event in showdowns.items():
        if event_hash(encoded) in proved:
            tally.counts["kept_proofs"] += 1
        elif kept:
            tally.note("no_kept_proof", round_reference(event.table_id, event.showdown.round))
    return [Checkpoint(*place, root) for place, all in roots.items() for root in sorted(all)]
