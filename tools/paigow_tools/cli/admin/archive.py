"""`paigow admin archive`."""

import contextlib
import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.access import json_option
from paigow_tools.cli.options.backup_site import chosen_site, site_options
from paigow_tools.cli.options.duration import PERIOD
from paigow_tools.output.progress import progress_bar
from paigow_tools.output.text import counted, local_time, printable

if TYPE_CHECKING:
    from paigow_tools.archive.archiver import Moved

LOWEST_PRIORITY = 19
WHY_ROUNDS_STAY = {
    "latest": "an open table keeps its latest round",
    "settlement": "settlement has not passed them; see `paigow admin status`",
    "lobby": "the lobby has not passed them; see `paigow admin status`",
    "kafka": "Kafka does not have them yet; see `paigow admin status`",
    "unfinished": "no checkpoint covers them yet, or a buy-in was under way",
}


@click.command("archive")
@click.option(
    "--older-than",
    "seconds",
    type=PERIOD,
    required=True,
    envvar="PAIGOW_ARCHIVE_OLDER_THAN",
    help="What stays in Postgres, such as 30d.  [or PAIGOW_ARCHIVE_OLDER_THAN]",
)
@site_options
@json_option
def command(
    seconds: int, data: Path | None, database_url: str | None, keys: Path | None, as_json: bool
) -> None:
    """Move old rounds to the archive, while play goes on.

    The archive is the folder or bucket in the services' PAIGOW_ARCHIVE_URL, and all that moves
    there can still be read as before. It is safe to stop at any moment, and to run again.
    It works on the database itself, as `paigow backup` does.

    \b
    Examples:
      paigow admin archive --older-than 30d                     the game on this machine
      paigow admin archive --older-than 30d --database-url URL  any other
    """
    import asyncio
    import dataclasses

    from paigow_runtime.archive.reader import url_in_environment
    from paigow_tools.archive.archiver import archive_older

    site, url = chosen_site(data, database_url, keys), url_in_environment()

    async def move() -> "Moved":
        async with site.reading() as connection:
            _give_way_to_play()
            with progress_bar("Archiving") as progress:
                return await archive_older(connection, url, seconds, progress)

    moved = asyncio.run(move())
    click.echo(json.dumps(dataclasses.asdict(moved)) if as_json else "\n".join(_lines(moved)))
    click.get_current_context().exit(1 if moved.faults else 0)


def _give_way_to_play() -> None:
    os.nice(LOWEST_PRIORITY)
    if sys.platform == "linux":
        # A nice process still finishes its turn on a core, while an idle one is stopped at once.
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        # Linux may share the cores by session first. A schedule's run has a session of its own.
        if os.getsid(0) == os.getpid():
            with contextlib.suppress(OSError):
                Path("/proc/self/autogroup").write_text(str(LOWEST_PRIORITY))


def _lines(moved: "Moved") -> list[str]:
    before = local_time(moved.before_ms)
    lines = [
        f"Moved {counted(moved.rounds, 'round')} from before {before} to {moved.url}: "
        f"{counted(moved.events, 'event')} and {counted(moved.entries, 'entry', 'entries')}, "
        f"{moved.bytes:,} bytes in {counted(moved.segments, 'segment')}."
        if moved.events
        else f"Moved no round from before {before}."
    ]
    lines += [
        f"Old rounds stay at {counted(tables, 'table')}: {WHY_ROUNDS_STAY[cause]}."
        for cause, tables in moved.staying.items()
    ]
    if not (moved.events or moved.staying or moved.faults or moved.overtaken):
        lines.append("Postgres has none that old.")
    if moved.overtaken:
        lines.append("Another archiver is at work, so this one left the rest to it.")
    lines += [
        f"Table {printable(table_id)} stays in Postgres, since {printable(fault, 200)}."
        for table_id, fault in moved.faults.items()
    ]
    if moved.faults:
        lines.append("`paigow audit verify` of an export says more.")
    return lines
