"""`paigow backup`."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from paigow_tools.cli.options.access import json_option
from paigow_tools.cli.options.backup_site import chosen_site, site_options

if TYPE_CHECKING:
    from paigow_tools.backup.archive import Manifest


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@site_options
@json_option
def command(
    file: Path, data: Path | None, database_url: str | None, keys: Path | None, as_json: bool
) -> None:
    """Save the database and the keys in one file, while play goes on.

    FILE must be new, or - for standard output. It holds every secret key, unencrypted.

    \b
    Examples:
      paigow backup monday.zip                                 the game on this machine
      paigow backup monday.zip --database-url URL --keys keys  any other
    """
    import asyncio

    from paigow_tools.backup.dump import dump
    from paigow_tools.backup.summary import contents, describe

    site, piped = chosen_site(data, database_url, keys), str(file) == "-"
    if piped and sys.stdout.isatty():
        raise click.UsageError("a backup is not text: name a file, or pipe it on")

    async def write(output: IO[bytes]) -> "Manifest":
        async with site.reading() as connection:
            return await dump(connection, site.keys, output)

    try:
        if piped:
            manifest = asyncio.run(write(sys.stdout.buffer))
        else:
            with _new_file(file) as output:
                manifest = asyncio.run(write(output))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"cannot write {file}: {error.strerror or error}") from None
    where = "" if piped else f" in {click.format_filename(file)}"
    told = f"Saved {describe(manifest)}{where}.\nIt holds the secret keys: keep it private."
    click.echo(json.dumps(contents(manifest)) if as_json else told, err=piped)


@contextmanager
def _new_file(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read it, and it has its name only once it is whole and on disk."""
    import tempfile

    _require_new(path)
    descriptor, draft = tempfile.mkstemp(prefix=".backup-", suffix=".part", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as output:
            yield output
            output.flush()
            os.fsync(descriptor)
        _require_new(path)
        Path(draft).rename(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _require_new(path: Path) -> None:
    if os.path.lexists(path):
        raise click.ClickException(f"{path} exists, and a backup replaces nothing: choose a name")
