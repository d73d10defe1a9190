"""All of the table service's SQL, behind the protocols of `engine.storage`."""

from paigow_runtime.archive.reader import NO_ARCHIVE, Archive
from paigow_runtime.database import Database
from paigow_table.engine.storage import Store
from paigow_table.store.leases import PostgresLeases
from paigow_table.store.log import PostgresLog
from paigow_table.store.relay import PostgresRelay
from paigow_table.store.snapshots import PostgresSnapshots
from paigow_table.store.status import PostgresStatus


def postgres_store(database: Database, archive: Archive = NO_ARCHIVE) -> Store:
    return Store(
        PostgresLog(database, archive),
        PostgresSnapshots(database),
        PostgresRelay(database),
        PostgresLeases(database),
        PostgresStatus(database),
    )
