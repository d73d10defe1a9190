"""Checks a Kafka record with the operator's public keys."""

from collections.abc import Mapping
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from google.protobuf.message import DecodeError

from paigow_api.v1.audit_pb2 import RecordSignature


def is_signed(value: bytes, header: bytes, public_keys: Mapping[str, bytes]) -> bool:
    """Says whether `header`, a record's `paigow-signature`, vouches for its value."""
    try:
        signed = RecordSignature.FromString(header)
        key = Ed25519PublicKey.from_public_bytes(public_keys[signed.key_id])
        key.verify(signed.signature, b"paigow records v1\0" + b"".join(signed.digests))
    except (DecodeError, KeyError, InvalidSignature):
        return False
    return sha256(value).digest() in signed.digests
