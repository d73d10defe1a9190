"""C2SP's signed notes, as far as checkpoints and their cosignatures need them."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

# These are the kinds of key. Both are Ed25519, and a witness also signs the time.
LOG, WITNESS = 1, 4
MAX_NOTE_LENGTH = 64 << 10
MAX_SIGNATURES = 100

_BASE64 = r"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"
_NAME = r"[^\s+\x00-\x1f]+"
_KEY = re.compile(rf"({_NAME})\+([0-9a-fA-F]{{8}})\+([A-Za-z0-9+/]{{44}})")
_SIGNATURE = re.compile(rf"— ({_NAME}) ({_BASE64})")
_BODY = re.compile(rf"({_NAME})\n(0|[1-9][0-9]{{0,17}})\n([A-Za-z0-9+/]{{43}}=)\n")


class BadNote(ValueError):
    """The message completes the sentence "it ..."."""


class Checkpoint(NamedTuple):
    origin: str
    size: int
    root: bytes

    @classmethod
    def parse(cls, body: str) -> "Checkpoint":
        if (match := _BODY.fullmatch(body)) is None:
            raise BadNote("does not start with an origin, a size and a root, each on its own line")
        return cls(match[1], int(match[2]), b64decode(match[3]))

    @property
    def body(self) -> str:
        return f"{self.origin}\n{self.size}\n{b64encode(self.root).decode()}\n"


class Key(NamedTuple):
    """A public key with its name. As text it is what C2SP calls a verifier key."""

    name: str
    kind: int
    public: bytes

    @classmethod
    def parse(cls, text: str) -> "Key":
        if (match := _KEY.fullmatch(text.strip())) is None:
            raise BadNote("is not a verifier key, which has the form NAME+8 hex digits+base64")
        typed = b64decode(match[3])
        key = cls(match[1], typed[0], typed[1:])
        if key.id != bytes.fromhex(match[2]):
            raise BadNote("has a mistake: its hex digits do not match its name and its key")
        return key

    @classmethod
    def of_witness(cls, text: str) -> "Key":
        if (key := cls.parse(text)).kind != WITNESS:
            raise BadNote("is not a witness's key, whose base64 starts with B")
        return key

    @property
    def id(self) -> bytes:
        return sha256(self.name.encode() + bytes([10, self.kind]) + self.public).digest()[:4]

    def __str__(self) -> str:
        typed = b64encode(bytes([self.kind]) + self.public).decode()
        return f"{self.name}+{self.id.hex()}+{typed}"


class Signature(NamedTuple):
    name: str
    data: bytes
    """Starts with the key's id."""

    def __str__(self) -> str:
        return f"— {self.name} {b64encode(self.data).decode()}\n"

    @property
    def cosigned_at(self) -> int:
        """Returns a cosignature's time, in seconds since 1970."""
        return int.from_bytes(self.data[4:12])


class Note(NamedTuple):
    checkpoint: Checkpoint
    signatures: tuple[Signature, ...]

    @classmethod
    def parse(cls, text: str) -> "Note":
        """Checks only the form. `signature_by` says who has signed."""
        if len(text) > MAX_NOTE_LENGTH:
            raise BadNote(f"is longer than {MAX_NOTE_LENGTH:,} characters")
        body, _, signatures = text.partition("\n\n")
        return cls(Checkpoint.parse(body + "\n"), parse_signatures(signatures))

    @classmethod
    def signed(cls, checkpoint: Checkpoint, signers: Iterable[Ed25519PrivateKey]) -> "Note":
        origin, body, signatures = checkpoint.origin, checkpoint.body.encode(), []
        for signer in signers:
            key = Key(origin, LOG, signer.public_key().public_bytes_raw())
            signatures.append(Signature(origin, key.id + signer.sign(body)))
        return cls(checkpoint, tuple(signatures))

    def __str__(self) -> str:
        return f"{self.checkpoint.body}\n{''.join(map(str, self.signatures))}"

    def with_signatures(self, more: Iterable[Signature]) -> "Note":
        return self._replace(signatures=(*self.signatures, *more))

    def signature_by(self, key: Key) -> Signature | None:
        """Returns a signature of this checkpoint that holds under the key."""
        claimed = (s for s in self.signatures if (s.name, s.data[:4]) == (key.name, key.id))
        return next((each for each in claimed if self._holds(each, key)), None)

    def is_signed_by_any(self, receipt_keys: Iterable[bytes]) -> bool:
        """Says whether the operator signed it, given the public halves of its receipt keys."""
        return any(self.signature_by(Key(self.checkpoint.origin, LOG, k)) for k in receipt_keys)

    def _holds(self, signature: Signature, key: Key) -> bool:
        text, signed = self.checkpoint.body, signature.data[4:]
        if key.kind == WITNESS:
            text, signed = f"cosignature/v1\ntime {signature.cosigned_at}\n{text}", signed[8:]
        try:
            Ed25519PublicKey.from_public_bytes(key.public).verify(signed, text.encode())
        except InvalidSignature:
            return False
        return True


def parse_signatures(text: str) -> tuple[Signature, ...]:
    *lines, rest = text.split("\n")
    if rest or not 0 < len(lines) <= MAX_SIGNATURES:
        raise BadNote(f"does not end with 1 to {MAX_SIGNATURES} whole lines of signatures")
    signatures = []
    for line in lines:
        if (match := _SIGNATURE.fullmatch(line)) is None:
            raise BadNote("has a line that is not a signature")
        signatures.append(Signature(match[1], b64decode(match[2])))
    return tuple(signatures)
