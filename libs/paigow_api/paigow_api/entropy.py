"""A player's part in a shuffle that has no cut: values that each Submit reveals for the next."""

import secrets

from cachetools import LRUCache

from paigow_rules import commitment

ENTROPY_BYTES = 32
# Several are kept, since a refused command's commitment never replaces the one in force.
VALUES_KEPT = 64
TABLES_KEPT = 256


class EntropyPouch:
    """Keeps the values that a player has committed to at one table."""

    def __init__(self) -> None:
        self._values: LRUCache[bytes, bytes] = LRUCache(VALUES_KEPT)

    def commit(self) -> bytes:
        value = secrets.token_bytes(ENTROPY_BYTES)
        self._values[promise := commitment(value)] = value
        return promise

    def reveal(self, promise: bytes) -> bytes:
        """Returns the value, or no bytes if the commitment was made elsewhere."""
        # Reading counts as a use, so no run of refused commands pushes out the one in force.
        return self._values.get(promise, b"")


class Pouches:
    """Keeps a player's pouch for each table, so that every `Table` for it reveals the same."""

    def __init__(self) -> None:
        self._by_table: LRUCache[str, EntropyPouch] = LRUCache(TABLES_KEPT)

    def at(self, table_id: str) -> EntropyPouch:
        return self.keep(table_id, self._by_table.get(table_id) or EntropyPouch())

    def keep(self, table_id: str, pouch: EntropyPouch) -> EntropyPouch:
        self._by_table[table_id] = pouch
        return pouch
