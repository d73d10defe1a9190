"""Refuses to archive where the services could not read back what was moved."""

import contextlib
from collections.abc import Sequence

from paigow_api.v1.admin_pb2 import Replica
from paigow_runtime.archive import files
from paigow_runtime.objects import Missing, ObjectStore
from paigow_table.ops import Catalogued
from paigow_tools.archive.batch import write_seal
from paigow_tools.errors import CannotRun
from paigow_tools.output.text import printable

READERS = ("table", "settlement")


def agreed_url(own: str | None, replicas: Sequence[Replica]) -> str:
    """Returns the archive's URL. With none of our own, it is the one that the services have."""
    readers = [replica for replica in replicas if replica.service in READERS]
    url = own or next((replica.archive_url for replica in readers if replica.archive_url), "")
    if not (url or readers):
        raise CannotRun("no service is running to name the archive: set PAIGOW_ARCHIVE_URL")
    if not url:
        raise CannotRun(
            "there is no archive: start the services with PAIGOW_ARCHIVE_URL, a folder or a bucket"
        )
    for replica in readers:
        if replica.archive_url != url:
            theirs = printable(replica.archive_url, 200) or "no archive"
            raise CannotRun(
                f"the {replica.service} replica {printable(replica.name)} reads {theirs}, and "
                f"would not find old rounds: start it on this release with PAIGOW_ARCHIVE_URL={url}"
            )
    return url


async def continue_archive(store: ObjectStore, newest: Catalogued | None) -> None:
    """Requires the store that has our segments, and seals the last if a crash kept that undone."""
    if newest is None:
        store.make_folder()
        return
    name = newest.seal.segment
    try:
        await store.describe(files.segment_path(name))
    except Missing:
        raise CannotRun(
            f"{store.url} lacks segment {name}, the last that this database wrote: name the store "
            "that has it, or copy the old store's files here first"
        ) from None
    try:
        await store.describe(files.seal_path(name))
    except Missing:
        await write_seal(store, newest.seal)


async def require_own_store(store: ObjectStore, epoch: str) -> None:
    """Call it before the first segment of a game that has had no other epoch than this.

    An auditor reads one history from a store, so a second game there would hide the first.
    """
    for listed in (await store.listing(files.SEALS))[:1]:
        with contextlib.suppress(files.Damaged):
            if files.decode_seal(await store.get(listed.path)).epoch != epoch:
                raise CannotRun(
                    f"{store.url} is another game's archive: restore that game, or start the "
                    "services with a PAIGOW_ARCHIVE_URL of this game's own"
                )
