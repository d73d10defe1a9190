"""The one source of randomness that the table service has."""

import secrets

NONCE_BYTES = 16


def random_nonce() -> bytes:
    return secrets.token_bytes(NONCE_BYTES)
