"""The table service's settings."""

import socket

from pydantic import Field

from paigow_runtime.settings import Address, StatefulSettings

CHANGES_PER_MINUTE = 30


class TableSettings(StatefulSettings):
    advertise: Address | None = Field(
        None,
        description="Where gateways and other replicas reach this one. "
        "By default, where it listens.",
    )
    cut: bool = Field(
        True,
        description="Whether players cut the deck. While it is off, the log gets no kind of event "
        "that a reader from before the cut would stop at.",
    )
    changes_per_minute: float = Field(
        CHANGES_PER_MINUTE,
        gt=0,
        description="A player's changes between rounds at one replica, after a burst of 200.",
    )
    snapshot_every: int = Field(
        1000, ge=1, description="The most events between a table's snapshots."
    )

    @property
    def replica_address(self) -> str:
        host, _, port = (self.advertise or self.listen).rpartition(":")
        if host in ("0.0.0.0", "[::]"):
            host = socket.gethostbyname(socket.gethostname())
        return f"{host}:{port}"
