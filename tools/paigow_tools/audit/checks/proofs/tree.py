"""Checks an export's checkpoint: who signed it, and that the export has every leaf of it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from paigow_api.tree.leaves import origin_of, previous_checkpoint
from paigow_api.tree.merkle import HASH_BYTES, Frontier, leaf_hash
from paigow_api.tree.notes import BadNote, Checkpoint, Key, Note
from paigow_api.v1.audit_pb2 import ExportCheckpoint, Manifest, Selection
from paigow_tools.audit.checks.proofs.gathering import Opening
from paigow_tools.audit.checks.proofs.scratch import HEAD, Mark, Scratch
from paigow_tools.audit.checks.receipts import COMMIT_MARGIN_MS
from paigow_tools.audit.findings import Rule, Tally
from paigow_tools.output.text import counted, local_time

GAPS_NAMED = 3

_IN_THE_TREE = "position NOT NULL ORDER BY position"
_SHARED_PLACES = f"""
    SELECT min(position), max(position) FROM marks WHERE position NOT NULL
    GROUP BY substr(leaf, 1, {HASH_BYTES}) HAVING count(*) > 1
"""


@dataclass
class TreeProof:
    note: Note
    claim: ExportCheckpoint
    scratch: Scratch
    previous: Checkpoint | None = None
    """The last checkpoint known of the tree before a restore."""
    is_complete: bool = False
    """The export has every leaf, and they lead to the root."""
    cosigned_ms: dict[str, int] = field(default_factory=dict)
    """When each witness that was demanded cosigned."""

    @property
    def checkpoint(self) -> Checkpoint:
        return self.note.checkpoint

    def root_at(self, size: int) -> bytes | None:
        """Returns the root that the tree had at a size up to its own, if the export shows it."""
        if size == self.checkpoint.size:
            return self.checkpoint.root
        return _root(self, size) if self.is_complete else None


def check_tree(
    opening: Opening, manifest: Manifest, keys: Collection[bytes], scratch: Scratch, tally: Tally
) -> TreeProof | None:
    claim, note = opening.claim, opening.note
    if claim is None:
        return None
    if claim.whole != (manifest.selection == Selection()):
        _find(tally, "its checkpoint's line and its manifest disagree on whether it is whole")
    if opening.note_problem:
        _find(tally, f"the checkpoint {opening.note_problem}")
    if note is None:
        return None
    proof, origin = TreeProof(note, claim, scratch), note.checkpoint.origin
    if origin != origin_of(manifest.epoch):
        _find(tally, f"the checkpoint is of {origin}, and the export of epoch {manifest.epoch}")
    elif not note.is_signed_by_any(keys):
        _find(tally, "the checkpoint is not signed by any of the operator's keys")
    try:
        proof.previous = previous_checkpoint(origin, claim.first_leaf.leaf)
    except BadNote as problem:
        _find(tally, f"the tree's first leaf {problem}")
    if problem_of_first := opening.why_not_held(claim.first_leaf):
        _find(tally, f"the tree's start {problem_of_first}")
    elif claim.first_leaf.index:
        _find(tally, "the tree's first leaf is not leaf 0")
    _find_shared_places(scratch, tally)
    if claim.whole:
        proof.is_complete = _has_every_leaf(proof, tally) and _leads_to_root(proof, tally)
    return proof


def check_witnesses(proof: TreeProof | None, witnesses: Collection[Key], tally: Tally) -> None:
    for key in dict.fromkeys(witnesses):
        if proof is None:
            tally.find("", 0, Rule.WITNESS, f"it has no checkpoint for {key.name} to cosign")
        elif signature := proof.note.signature_by(key):
            proof.cosigned_ms[key.name] = signature.cosigned_at * 1000
        else:
            cause = "It may have been down, or have been shown another log"
            tally.find("", 0, Rule.WITNESS, f"{key.name} has not cosigned the checkpoint. {cause}")


def note_uncovered(scratch: Scratch, now_ms: int, tally: Tally) -> None:
    """Counts what has no leaf. Whatever has waited long for one could be kept out for good."""
    for mark in scratch.marks("position IS NULL AND number <> ? ORDER BY table_id, seq", HEAD):
        if not mark.table_id:
            tally.note("minted_not_covered", f"entry {mark.number}")
        elif mark.number:
            tally.counts["rounds_not_covered"] += 1
        if mark.at_ms < now_ms - COMMIT_MARGIN_MS:
            tally.note("overdue", str(mark))


def _find_shared_places(scratch: Scratch, tally: Tally) -> None:
    for number, (one, other) in enumerate(scratch.rows(_SHARED_PLACES)):
        # Naming one takes a pass over all marks.
        mark = next(scratch.marks("position = ?", other)) if number < GAPS_NAMED else None
        detail = f"leaves {one:,} and {other:,} have one place, so the tree has two versions"
        _find(tally, f"{detail} of {mark or 'something'}", mark)


def _has_every_leaf(proof: TreeProof, tally: Tally) -> bool:
    size, missing, is_shared = proof.checkpoint.size, 0, False
    gaps: list[str] = []
    before, expected = None, 1
    for mark in chain(proof.scratch.marks(_IN_THE_TREE), [None]):
        position = size if mark is None else mark.position or 0
        if mark is not None and position < expected:
            _find(tally, f"{mark} claims leaf {position:,}, as does {before or 'the start'}", mark)
            is_shared = True
        elif position > expected:
            missing += position - expected
            if len(gaps) <= GAPS_NAMED:
                gaps.append(_describe_gap(range(expected, position), before, mark))
        before, expected = mark, position + 1
    if missing:
        named = "; ".join(gaps[:GAPS_NAMED]) + "; …" * (len(gaps) > GAPS_NAMED)
        _find(
            tally,
            f"the checkpoint has {counted(missing, 'leaf', 'leaves')} that the export does not "
            f"account for, so rounds, a table or minted entries were left out: {named}",
        )
    return not (missing or is_shared)


def _describe_gap(gap: range, before: Mark | None, after: Mark | None) -> str:
    leaves = f"leaf {gap[0]:,}" if len(gap) == 1 else f"leaves {gap[0]:,} to {gap[-1]:,}"
    if neighbour := before or after:
        side = "after" if before else "before"
        return f"{leaves}, added {side} {neighbour} of {local_time(neighbour.at_ms)}"
    return leaves


def _leads_to_root(proof: TreeProof, tally: Tally) -> bool:
    if _root(proof, proof.checkpoint.size) == proof.checkpoint.root:
        return True
    detail = "the export's leaves do not lead to the checkpoint's root, so something was changed"
    _find(tally, f"{detail}. An earlier export, given with --extends, would say what")
    return False


def _root(proof: TreeProof, size: int) -> bytes:
    frontier = Frontier()
    for leaf in islice(_leaves(proof), size):
        frontier.add(leaf_hash(leaf))
    return frontier.root()


def _leaves(proof: TreeProof) -> Iterator[bytes]:
    yield proof.claim.first_leaf.leaf
    for (leaf,) in proof.scratch.rows(f"SELECT leaf FROM marks WHERE {_IN_THE_TREE}"):
        yield leaf


def _find(tally: Tally, detail: str, mark: Mark | None = None) -> None:
    table_id, seq = (mark.table_id, mark.seq) if mark and mark.table_id else ("", 0)
    tally.find(table_id, seq, Rule.TREE, detail)
