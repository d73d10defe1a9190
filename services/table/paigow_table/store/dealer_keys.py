"""Keeps a replica from starting without a dealer key that the log may depend on."""

import re
from collections.abc import Iterable

from paigow_runtime.database import Database
from paigow_runtime.keys import Keyring, key_id_of
from paigow_runtime.settings import SettingsError

_DERIVED_ID = re.compile("[0-9a-f]{12}")
_USED = "SELECT key_id FROM dealer_keys"
_USE = "INSERT INTO dealer_keys (key_id) VALUES ($1) ON CONFLICT DO NOTHING"


def check_dealer_keys(used: Iterable[str], ring: Keyring) -> None:
    for key_id, key in ring.keys.items():
        if _DERIVED_ID.fullmatch(key_id) and key_id != key_id_of(key):
            raise SettingsError(
                f"the key {key_id} in dealer.json has been altered: restore that file"
            )
    if missing := set(used) - ring.keys.keys():
        raise SettingsError(
            f"dealer.json lacks the key {min(missing)}, which this database's tables were "
            "dealt with: restore the keys that belong to it, or, if no copy is left, run "
            "`paigow restore --lost-dealer-key`"
        )


async def require_dealer_keys(database: Database, ring: Keyring) -> None:
    async with database.transaction() as connection:
        # Not the strongest lock, which would wait for a backup to end.
        await connection.execute("LOCK dealer_keys IN EXCLUSIVE MODE")
        check_dealer_keys([row[0] for row in await connection.fetch(_USED)], ring)
        await connection.execute(_USE, ring.current_id)


async def used_dealer_keys(database: Database) -> set[str]:
    return {row[0] for row in await database.fetch(_USED)}


async def forget_dealer_keys(database: Database, key_ids: Iterable[str]) -> None:
    await database.execute("DELETE FROM dealer_keys WHERE key_id = ANY($1)", list(key_ids))
