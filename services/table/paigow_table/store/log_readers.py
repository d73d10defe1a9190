"""What is known of the replicas that must be able to read a lock before one is logged."""

from collections.abc import Collection, Mapping

from paigow_runtime.admin import roll_call
from paigow_runtime.database import Database

_NOTE = """
    INSERT INTO log_readers (service, knows_cut) VALUES ($1, $2)
    ON CONFLICT (service) DO UPDATE SET knows_cut = $2
"""


async def services_behind(
    database: Database, readers: Collection[str], answers: Mapping[str, bool]
) -> list[str]:
    """Notes the readers' answers, and names each service with a replica that lacks the cut.

    A reader that has never answered is named too. Gateways and table replicas are in our roll call.
    """
    rows = await database.fetch("SELECT service, knows_cut FROM log_readers")
    known = {row["service"]: row["knows_cut"] for row in rows}
    for service, knows_cut in answers.items() - known.items():
        await database.execute(_NOTE, service, knows_cut)
    known |= answers
    behind = {each.service for each in await roll_call.present(database) if not each.knows_cut}
    return sorted(behind | {service for service in readers if not known.get(service)})
