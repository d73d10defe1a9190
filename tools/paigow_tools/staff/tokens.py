"""Signs an operator's or an auditor's token with the lobby's key files."""

import getpass
import os
import socket
from pathlib import Path

from paigow_runtime.admin.staff_tokens import StaffToken, issue_staff_token
from paigow_runtime.keys import load_keyring
from paigow_runtime.settings import SettingsError
from paigow_tools.errors import CannotRun

LOCAL_TOKEN_SECONDS = 86_400


def sign_token(
    keys_dir: Path, role: str, name: str, seconds: float = LOCAL_TOKEN_SECONDS
) -> StaffToken:
    """Signs a token for `name`. A `ValueError` completes the sentence "the name ..."."""
    try:
        ring = load_keyring(keys_dir, "token")
    except SettingsError as error:
        raise CannotRun(str(error)) from None
    return issue_staff_token(ring, role, name, seconds)


def this_user() -> str:
    """Names whoever runs the command, as user@host."""
    try:
        user = getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        user = str(os.getuid())
    return f"{user}@{socket.gethostname()}"[:100]
