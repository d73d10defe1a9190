"""Issues tokens to operators and auditors, in the lobby or for whoever holds its key."""

import secrets
import time
from datetime import UTC, datetime
from typing import NamedTuple

from paigow_api.log import is_player_id
from paigow_runtime.keys import Keyring
from paigow_runtime.text import tidy
from paigow_runtime.tokens import issue_token

MAX_NAME_LENGTH = 100
MAX_SECONDS = 90 * 86_400


class StaffToken(NamedTuple):
    token: str
    token_id: str
    expires_ms: int
    described: str
    """This is the token's detail in the record of acts."""


def staff_name(text: str) -> str:
    """Tidies a name. A `ValueError` completes the sentence "the name ..."."""
    name = tidy(text, MAX_NAME_LENGTH)
    if is_player_id(name):
        # A caller is shown the cards of the player whose id they bear.
        raise ValueError("looks like a player's id")
    return name


def issue_staff_token(ring: Keyring, role: str, name: str, seconds: float) -> StaffToken:
    name, token_id = staff_name(name), f"staff-{secrets.token_hex(8)}"
    expires = round(time.time() + seconds)
    token = issue_token(ring, role, name, expires - time.time(), session_id=token_id)
    until = datetime.fromtimestamp(expires, UTC).strftime("%Y-%m-%d %H:%M UTC")
    return StaffToken(token, token_id, expires * 1000, f"{role} {name}, until {until}")
