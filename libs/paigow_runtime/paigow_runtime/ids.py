"""Makes fresh opaque ids."""

import secrets

from paigow_api.log import ID_ALPHABET


def new_id(length: int) -> str:
    return "".join(secrets.choice(ID_ALPHABET) for _ in range(length))
