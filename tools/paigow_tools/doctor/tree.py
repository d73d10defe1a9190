"""Checks that checkpoints are being signed, and what each witness last answered."""

import asyncpg

from paigow_runtime.database import connected_to_schema
from paigow_runtime.outages import OUTAGES
from paigow_table import ops as table_service
from paigow_table.settings import TableSettings
from paigow_tools.doctor.findings import TIMEOUT_SECONDS, Finding, failed, ok, warning
from paigow_tools.output import tree_status as words


async def check_tree(settings: TableSettings) -> list[Finding]:
    url, keys = settings.database_url.get_secret_value(), [w.key for w in settings.listed_witnesses]
    limits = {"timeout": TIMEOUT_SECONDS, "command_timeout": TIMEOUT_SECONDS}
    try:
        async with connected_to_schema(url, table_service.SCHEMA, **limits) as database:
            tree = await table_service.describe_tree(database, keys)
    except (asyncpg.PostgresError, *OUTAGES):
        return []  # The checks of Postgres and of the schema say why.
    if tree is None:
        return []
    if stopped := words.stop_sentence(tree):
        found = [failed("tree", stopped, f"{words.NEW_EPOCH.capitalize()}.")]
    elif late := words.lag_sentence(tree):
        found = [warning("tree", late, "Start the table service, or read its log.")]
    else:
        found = [ok("tree", words.tree_sentence(tree))]
    for witness in tree.witnesses:
        detail, fix = words.witness_sentence(witness), "See Witnesses in docs/checkpoints.md."
        found.append(warning("witness", detail, fix) if witness.problem else ok("witness", detail))
    return found
