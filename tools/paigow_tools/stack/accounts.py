"""Finds the system account that runs Postgres, which refuses to run as root."""

import os
import pwd
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paigow_tools.stack.messages import StackError


@dataclass(frozen=True)
class Account:
    name: str
    uid: int
    gid: int

    def can_enter(self, folder: Path) -> bool:
        probe = ["/bin/sh", "-c", 'cd "$0"', str(folder)]
        return subprocess.run(probe, capture_output=True, **popen_as(self)).returncode == 0

    def require_access(self, folder: Path, other_way_out: str) -> None:
        if self.can_enter(folder):
            return
        closed = next(each for each in [*folder.parents[::-1], folder] if not self.can_enter(each))
        raise StackError(
            f"Postgres refuses to run as root, and its user {self.name} cannot enter {closed}: "
            f"{other_way_out}, or allow it with `chmod o+x` on that folder"
        )


def postgres_account() -> Account | None:
    """Returns the account to run Postgres as, or None for the current user."""
    if os.geteuid() != 0:
        return None
    for name in ("postgres", "_postgres", "nobody"):
        with suppress(KeyError):
            entry = pwd.getpwnam(name)
            return Account(name, entry.pw_uid, entry.pw_gid)
    raise StackError(
        "Postgres refuses to run as root: add a user named postgres, or run as another"
    )


def popen_as(account: Account | None) -> dict[str, Any]:
    if account is None:
        return {}
    return {"user": account.uid, "group": account.gid, "extra_groups": []}
