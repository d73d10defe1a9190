"""Tracks which processes are running. Each says so in Postgres, where any replica can read it."""

from collections.abc import Callable
from importlib.metadata import version

from paigow_api.v1 import internal_pb2
from paigow_api.v1.admin_pb2 import Progress, Replica
from paigow_runtime.clock import now_ms
from paigow_runtime.database import Database
from paigow_runtime.keys import load_keyring
from paigow_runtime.outages import repeatedly
from paigow_runtime.service import Service
from paigow_runtime.settings import Settings, StatefulSettings
from paigow_runtime.tokens import Caller

ANSWER_SECONDS = 2.0
SILENCE_SECONDS = 5.0

_ANSWER = """
    WITH buried AS (
        DELETE FROM roll_call WHERE at < now() - interval '1 hour' AND (service, name) <> ($1, $2)
    )
    INSERT INTO roll_call (service, name, at, replica) VALUES ($1, $2, now(), $3)
    ON CONFLICT (service, name) DO UPDATE SET at = now(), replica = $3
"""
_PRESENT = """
    SELECT replica FROM roll_call WHERE at > now() - make_interval(secs => $1)
    ORDER BY service, name
"""
_PROGRESS = (
    "SELECT coalesce(sum(seq), 0)::bigint AS events, count(hold) AS tables_held FROM cursors"
)


def this_replica(service: str, settings: Settings, *own_rings: str) -> Replica:
    """Describes this replica. Call it as the service starts, which is when it reads its keys."""
    replica = Replica(
        service=service,
        name=settings.instance,
        version=version("paigow"),
        started_ms=now_ms(),
        knows_cut=True,
        knows_tournaments=True,
    )
    if isinstance(settings, StatefulSettings):
        replica.archive_url = settings.archive_url or ""
    for name in ("token-public", "service", *own_rings):
        ring = load_keyring(settings.keys_dir, name)
        known = Replica.Ring(current=ring.current_id, key_ids=ring.keys)
        replica.rings[name.removesuffix("-public")].CopyFrom(known)
    return replica


async def answer(database: Database, replica: Replica) -> None:
    await database.execute(_ANSWER, replica.service, replica.name, replica.SerializeToString())


def keep_answering(
    service: Service,
    database: Database,
    replica: Callable[[], Replica],
    seconds: float = ANSWER_SECONDS,
) -> None:
    stopping = False

    async def say_so() -> None:
        if not stopping:
            await answer(database, replica())

    async def leave() -> None:
        nonlocal stopping
        stopping = True
        query = "DELETE FROM roll_call WHERE service = $1 AND name = $2"
        await database.execute(query, replica().service, replica().name)

    service.background("roll call", repeatedly("answer the roll call", seconds, say_so))
    service.on_stop(leave)


async def present(database: Database) -> list[Replica]:
    return [Replica.FromString(row[0]) for row in await database.fetch(_PRESENT, SILENCE_SECONDS)]


class RollCallApi:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def list_replicas(
        self, request: internal_pb2.ListReplicasRequest, caller: Caller
    ) -> internal_pb2.ListReplicasResponse:
        return internal_pb2.ListReplicasResponse(replicas=await present(self._database))


def serve(service: Service, database: Database) -> None:
    """Lets another service ask who reads the log."""
    descriptor = internal_pb2.DESCRIPTOR.services_by_name["RollCallService"]
    service.serve(descriptor, RollCallApi(database))


async def progress(database: Database) -> Progress:
    """Returns how far a service that consumes the log has got."""
    (row,) = await database.fetch(_PROGRESS)
    return Progress(**row)
