"""RFC 6962's hashes and proofs. A proof is the hashes of a list of spans, from the leaves up."""

from collections.abc import Sequence
from hashlib import sha256

HASH_BYTES = 32
EMPTY_ROOT = sha256().digest()


def leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\0" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def halves(span: range) -> tuple[range, range]:
    """Splits two or more leaves. The left half is the largest power of two that leaves a right."""
    left = 1 << (len(span) - 1).bit_length() - 1
    return span[:left], span[left:]


def inclusion_spans(index: int, size: int) -> list[range]:
    spans, span = [], range(size)
    while len(span) > 1:
        left, right = halves(span)
        span, sibling = (left, right) if index in left else (right, left)
        spans.append(sibling)
    return spans[::-1]


def consistency_spans(old_size: int, size: int) -> list[range]:
    if not 0 < old_size < size:
        return []
    spans, span = [], range(size)
    while span.stop != old_size:
        left, right = halves(span)
        span, sibling = (left, right) if old_size <= left.stop else (right, left)
        spans.append(sibling)
    # The verifier has the old root already.
    return [*([span] if span.start else []), *spans[::-1]]


def is_included(leaf: bytes, index: int, proof: Sequence[bytes], size: int, root: bytes) -> bool:
    if not 0 <= index < size or not _fits(proof, spans := inclusion_spans(index, size)):
        return False
    reached = leaf_hash(leaf)
    for span, sibling in zip(spans, proof, strict=True):
        reached = node_hash(reached, sibling) if span.start > index else node_hash(sibling, reached)
    return reached == root


def is_prefix(
    old_size: int, old_root: bytes, proof: Sequence[bytes], size: int, root: bytes
) -> bool:
    """Says whether the proof shows that the newer tree starts with all the older one's leaves."""
    if not 0 < old_size < size:
        return not proof and (old_size, old_root) in ((0, EMPTY_ROOT), (size, root))
    if not _fits(proof, spans := consistency_spans(old_size, size)):
        return False
    steps = list(zip(spans, proof, strict=True))
    old = new = steps.pop(0)[1] if spans[0].stop == old_size else old_root
    for span, sibling in steps:
        if span.start >= old_size:
            new = node_hash(new, sibling)
        else:
            old, new = node_hash(sibling, old), node_hash(sibling, new)
    return (old, new) == (old_root, root)


def _fits(proof: Sequence[bytes], spans: Sequence[range]) -> bool:
    return len(proof) == len(spans) and all(len(each) == HASH_BYTES for each in proof)


class Frontier:
    """Gives the root of leaves that come in order, and keeps one hash for each bit of the size."""

    def __init__(self, size: int = 0, hashes: Sequence[bytes] = ()) -> None:
        self.size = size
        self.hashes = list(hashes)
        """Those of `frontier_spans(size)`."""

    def add(self, hashed_leaf: bytes) -> list[bytes]:
        """Returns the hash of each whole subtree that ends with this leaf, by its height."""
        completed = [hashed_leaf]
        while self.size >> len(completed) - 1 & 1:
            completed.append(node_hash(self.hashes.pop(), completed[-1]))
        self.hashes.append(completed[-1])
        self.size += 1
        return completed

    def root(self) -> bytes:
        *others, root = self.hashes or [EMPTY_ROOT]
        for left in reversed(others):
            root = node_hash(left, root)
        return root


def frontier_spans(size: int) -> list[range]:
    """Splits a tree into its largest whole subtrees, from the left."""
    spans, start = [], 0
    while start < size:
        spans.append(range(start, start + (1 << (size - start).bit_length() - 1)))
        start = spans[-1].stop
    return spans
