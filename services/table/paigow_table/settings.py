"""The table service's settings."""

import re
import socket
from typing import Annotated, Literal, NamedTuple
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from paigow_api.tree.notes import BadNote, Key
from paigow_runtime.durations import Duration
from paigow_runtime.settings import Address, StatefulSettings

CHANGES_PER_MINUTE = 30
MAX_WITNESSES = 16

Chore = Literal["backup", "archive"]


class WitnessAddress(NamedTuple):
    key: Key
    url: str


def parse_witnesses(text: str) -> list[WitnessAddress]:
    """Reads pairs of a key and a URL, each pair in either order."""
    words = re.findall(r"[^\s,;\ufeff]+", text)
    if len(words) % 2:
        raise ValueError("each witness needs its verifier key and its URL, with a space between")
    found = [_witness(n // 2 + 1, *words[n : n + 2]) for n in range(0, len(words), 2)]
    if len(found) > MAX_WITNESSES:
        raise ValueError(f"it names more than {MAX_WITNESSES} witnesses")
    if len({each.key.name for each in found}) < len(found):
        raise ValueError("it names a witness twice")
    return found


def _witness(number: int, *pair: str) -> WitnessAddress:
    key, url = sorted(pair, key=lambda word: word.lower().startswith(("http://", "https://")))
    if (parts := urlsplit(url)).scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(f"witness {number} has no URL, such as https://witness.example.org")
    try:
        return WitnessAddress(Key.of_witness(key), url.rstrip("/").removesuffix("/add-checkpoint"))
    except BadNote as error:
        raise ValueError(f"the key of witness {number} {error}") from None


def _witnesses(text: str) -> str:
    parse_witnesses(text)
    return text


class TableSettings(StatefulSettings):
    advertise: Address | None = Field(
        None,
        description="Where gateways and other replicas reach this one. "
        "By default, where it listens.",
    )
    cut: bool = Field(
        True,
        description="Whether players cut the deck. While it is off, the log gets no kind of event "
        "that a reader from before the cut would stop at, and exports are in format 1 by default.",
    )
    changes_per_minute: float = Field(
        CHANGES_PER_MINUTE,
        gt=0,
        description="A player's changes between rounds at one replica, after a burst of 200.",
    )
    sign_checkpoints: bool = Field(
        True,
        description="Whether the tree grows and is signed. Off only in a copy of a game, "
        "which would otherwise sign a second history.",
    )
    snapshot_every: int = Field(
        1000, ge=1, description="The most events between a table's snapshots."
    )
    witnesses: Annotated[str, AfterValidator(_witnesses)] = Field(
        "",
        description="Who cosigns checkpoints: each witness's verifier key and URL, with a space "
        "between them, and commas between witnesses.",
    )
    backup_every: Duration | None = Field(
        None,
        description="How often a backup to a store is due, such as `1d`. It makes none, but turns "
        "on the alert for a late one. `paigow up` and the chart set it with their schedule.",
    )
    archive_every: Duration | None = Field(None, description="The same, for the archiver.")

    @property
    def chore_periods(self) -> dict[Chore, int]:
        periods: dict[Chore, int | None] = {
            "backup": self.backup_every,
            "archive": self.archive_every,
        }
        return {name: seconds for name, seconds in periods.items() if seconds}

    @property
    def listed_witnesses(self) -> list[WitnessAddress]:
        return parse_witnesses(self.witnesses)

    @property
    def replica_address(self) -> str:
        host, _, port = (self.advertise or self.listen).rpartition(":")
        if host in ("0.0.0.0", "[::]"):
            host = socket.gethostbyname(socket.gethostname())
        return f"{host}:{port}"
