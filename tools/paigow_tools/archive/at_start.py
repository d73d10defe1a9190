"""Tells whoever starts a stack that its old rounds are out of reach. Play would not show it."""

from contextlib import suppress

import asyncpg

from paigow_runtime.archive import files
from paigow_runtime.archive.reader import SILENCE_SECONDS, url_in_environment
from paigow_runtime.archive.shelves import any_shelved_segment
from paigow_runtime.database import connected_to_schema
from paigow_runtime.objects import ObjectStore, StoreError
from paigow_runtime.outages import OUTAGES
from paigow_table.ops import SCHEMA
from paigow_tools.stack import Stack
from paigow_tools.stack.messages import say


async def warn_if_out_of_reach(stack: Stack) -> None:
    segment = ""
    with suppress(asyncpg.PostgresError, *OUTAGES):
        async with connected_to_schema(stack.database_url("table"), SCHEMA) as database:
            segment = await any_shelved_segment(database)
    if segment and (cause := await _why_unread(segment)):
        say(f"Warning: archived rounds cannot be read: {cause}. `paigow doctor` says more")


async def _why_unread(segment: str) -> str:
    if not (url := url_in_environment()):
        return "PAIGOW_ARCHIVE_URL is not set"
    try:
        store = ObjectStore(url, silence_seconds=SILENCE_SECONDS)
        await store.describe(files.segment_path(segment))
    except StoreError as error:
        return str(error)
    return ""
