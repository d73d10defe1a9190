"""Checks the operator's Ed25519 signatures."""

from collections.abc import Iterable

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

MANIFEST_LABEL = b"paigow manifest v1\0"


def is_signed_by(keys: Iterable[bytes], signature: bytes, payload: bytes) -> bool:
    for key in keys:
        try:
            Ed25519PublicKey.from_public_bytes(key).verify(signature, payload)
        except (InvalidSignature, ValueError):
            continue
        return True
    return False
