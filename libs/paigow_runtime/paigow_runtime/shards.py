"""Says which shard a table is in."""

import zlib

SHARDS = 64  # A shard is stored with every table, so this cannot change.


def shard_of(table_id: str) -> int:
    return zlib.crc32(table_id.encode()) % SHARDS
