"""Checks that an export is whole: its tables and ledger entries against its signed manifest."""

from collections.abc import Collection
from hashlib import sha256

from paigow_api.v1.audit_pb2 import Manifest
from paigow_tools.audit.checks.signatures import MANIFEST_LABEL, is_signed_by
from paigow_tools.audit.findings import Rule, Tally
from paigow_tools.audit.format.proof_digests import ProofDigests
from paigow_tools.audit.format.records import PROOF_KINDS, Line


class ManifestCheck:
    def __init__(self, tally: Tally) -> None:
        self.manifest: Manifest | None = None
        self._signed: Line | None = None
        self._tally = tally
        self._tables_digest, self._ledger_digest = sha256(), sha256()
        self._proof_digests: ProofDigests | None = None
        self._entries = 0
        self._last_table_id = ""
        self._lost_a_table = False

    def take(self, line: Line) -> None:
        if line.kind == "entry":
            self._entries += 1
            self._ledger_digest.update(sha256(line.encoded).digest())
            return
        table_id = line.message.table_id if line.kind == "table" else ""
        if line.difference:
            detail = f"in the {line.kind} line, {line.difference}"
            self._tally.find(table_id, 0, Rule.READABLE_COPY, detail)
        if line.kind in PROOF_KINDS:
            self._proof_digests = self._proof_digests or ProofDigests()
            self._proof_digests.take(line)
        elif line.kind == "manifest":
            self.manifest, self._signed = line.message, line
            self._check_neighbour(line.message.last_table_id, "last")
        else:
            self._tally.counts["tables"] += 1
            self._tables_digest.update(sha256(line.encoded).digest())
            self._check_neighbour(line.message.follows, f"before table {table_id}")
            if self._proof_digests and table_id <= self._last_table_id:
                self._tally.find(table_id, 0, Rule.COMPLETE, "it is a repeat, or out of order")
            self._last_table_id = table_id

    def _check_neighbour(self, expected: str, where: str) -> None:
        if expected != self._last_table_id:
            self._lost_a_table = True
            detail = f"it should come {where}, and does not" if expected else "it is out of place"
            self._tally.find(expected or self._last_table_id, 0, Rule.COMPLETE, detail)

    def finish(self, trusted: Collection[bytes], cut: str) -> Collection[bytes]:
        """Checks the signature and digests, and returns the keys by which to judge receipts."""
        manifest, line = self.manifest, self._signed
        if cut or manifest is None or line is None:
            cause = cut or "it ends without a manifest"
            self._tally.find("", 0, Rule.COMPLETE, f"the file was cut short: {cause}")
            return trusted
        own = {key.key_id: key.public_key for key in manifest.keys}
        signers = trusted or [own.get(manifest.key_id, b"")]
        if not is_signed_by(signers, line.signature, MANIFEST_LABEL + line.encoded):
            whose = "a trusted key" if trusted else "the key that it names"
            self._tally.find("", 0, Rule.SIGNATURE, f"the manifest is not signed by {whose}")
            return trusted or own.values()
        if not self._lost_a_table:
            self._check_digests(manifest)
        # A trusted key that signs this list vouches for the retired keys in it.
        return [*trusted, *own.values()]

    def _check_digests(self, manifest: Manifest) -> None:
        tables = (self._tally.counts["tables"], self._tables_digest.digest())
        if tables != (manifest.tables, manifest.tables_digest):
            detail = "the tables' ranges and heads are not those that the manifest signs"
            self._tally.find("", 0, Rule.SIGNATURE, detail)
        ledger = (self._entries, self._ledger_digest.digest())
        if ledger != (manifest.entries, manifest.ledger_digest):
            detail = f"the {self._entries:,} ledger entries are not the {manifest.entries:,} signed"
            self._tally.find("", 0, Rule.SIGNATURE, detail)
        has_proofs = self._proof_digests or manifest.HasField("proofs")
        if has_proofs and (
            kinds := (self._proof_digests or ProofDigests()).unlike(manifest.proofs)
        ):
            detail = f"the {' and '.join(kinds)} lines are not those that the manifest signs"
            self._tally.find("", 0, Rule.SIGNATURE, detail)
