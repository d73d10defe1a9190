"""Sums up the lines that format 2 adds, as its manifest does."""

from hashlib import sha256

from paigow_api.v1.audit_pb2 import Manifest
from paigow_tools.audit.format.records import PROOF_KINDS, Line


class ProofDigests:
    def __init__(self) -> None:
        self._of = {kind: sha256() for kind in PROOF_KINDS}

    def take(self, line: Line) -> None:
        self._of[line.kind].update(sha256(line.encoded).digest())

    def unlike(self, proofs: Manifest.Proofs) -> list[str]:
        """Lists the kinds whose lines are not those that the manifest covers."""
        signed = {
            "checkpoint": proofs.checkpoint_digest,
            "leaf": proofs.leaves_digest,
            "minted": proofs.minted_digest,
            "balance": proofs.balances_digest,
        }
        return [kind for kind in PROOF_KINDS if self._of[kind].digest() != signed[kind]]
