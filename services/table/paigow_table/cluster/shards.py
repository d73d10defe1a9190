"""Which replica should have a shard."""

from functools import lru_cache
from hashlib import sha256

from paigow_runtime.shards import SHARDS


@lru_cache(maxsize=8)
def share_of(replica: str, replicas: frozenset[str]) -> frozenset[int]:
    """Shares by rendezvous hashing: when a replica comes or goes, only its own shards move."""
    return frozenset(
        shard
        for shard in range(SHARDS)
        if replica == max(replicas, key=lambda name: sha256(f"{shard} {name}".encode()).digest())
    )
