"""`paigow backup`."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from paigow_tools.cli.options.access import json_option
from paigow_tools.cli.options.backup_site import chosen_site, site_options

if TYPE_CHECKING:
    from paigow_tools.backup.age_keys import Recipient
    from paigow_tools.backup.site import Site

Value = TypeVar("Value")


@click.command("backup")
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True))
@click.option("--to", metavar="URL", help="No FILE: a folder or bucket.  [or PAIGOW_BACKUP_URL]")
@click.option(
    "-r",
    "--recipient",
    "given",
    multiple=True,
    metavar="KEY",
    help="Encrypt to this public key, or file of keys. Repeatable.  "
    "[for a store, or PAIGOW_BACKUP_RECIPIENTS]",
)
@click.option(
    "--keep",
    metavar="RULES",
    help="What a store keeps, as last=3,daily=7.  [or PAIGOW_BACKUP_KEEP]",
)
@site_options
@json_option
def command(
    file: str | None,
    to: str | None,
    given: tuple[str, ...],
    keep: str | None,
    data: Path | None,
    database_url: str | None,
    keys: Path | None,
    as_json: bool,
) -> None:
    """Save the database and the keys in one file, while play goes on.

    FILE must be new, or - for standard output. It holds every secret key, unencrypted unless you
    give a recipient. A backup to a store is always encrypted, and old ones there are rotated.

    \b
    Examples:
      paigow backup monday.zip                                 the game on this machine
      paigow backup monday.zip --database-url URL --keys keys  any other
      paigow backup --to s3://club/paigow --recipient age1…    to a store
    """
    from paigow_tools.backup.age_keys import read_recipients
    from paigow_tools.backup.sources import is_url

    if file is not None and (to is not None or keep is not None):
        raise click.UsageError("--to and --keep are for a store: leave out FILE")
    if file is not None and is_url(file):
        raise click.UsageError("a store's URL goes after --to")
    site = chosen_site(data, database_url, keys)
    recipients = _read("--recipient", lambda: read_recipients(given)) if given else []
    if file is None:
        _to_store(site, to, recipients, keep, as_json)
    else:
        _to_file(site, Path(file), recipients, as_json)


def _to_file(site: "Site", file: Path, recipients: list["Recipient"], as_json: bool) -> None:
    import asyncio

    from paigow_tools.backup.dump import save, save_as
    from paigow_tools.backup.summary import contents, describe

    if (piped := str(file) == "-") and sys.stdout.isatty():
        raise click.UsageError("a backup is not text: name a file, or pipe it on")
    try:
        manifest = asyncio.run(
            save(site, sys.stdout.buffer, recipients) if piped else save_as(site, file, recipients)
        )
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"cannot write {file}: {error.strerror or error}") from None
    where = "" if piped else f" in {click.format_filename(file)}"
    care = _encrypted(recipients) if recipients else "It holds the secret keys: keep it private."
    told = f"Saved {describe(manifest)}{where}.\n{care}"
    click.echo(json.dumps(contents(manifest)) if as_json else told, err=piped)


def _to_store(
    site: "Site", to: str | None, recipients: list["Recipient"], keep: str | None, as_json: bool
) -> None:
    import asyncio
    import tempfile

    from paigow_runtime.objects import ObjectStore
    from paigow_tools.backup.age_keys import read_recipients
    from paigow_tools.backup.rotation import DEFAULT_KEEP, parse_keep
    from paigow_tools.backup.summary import contents, describe
    from paigow_tools.backup.upload import back_up_to
    from paigow_tools.output.text import counted

    if not (url := to or os.environ.get("PAIGOW_BACKUP_URL")):
        raise click.UsageError("give FILE, or a store with --to or PAIGOW_BACKUP_URL")
    store = _read("--to" if to else "PAIGOW_BACKUP_URL", lambda: ObjectStore(url))
    if not recipients and (listed := os.environ.get("PAIGOW_BACKUP_RECIPIENTS")):
        recipients = _read("PAIGOW_BACKUP_RECIPIENTS", lambda: read_recipients([listed]))
    if not recipients:
        raise click.UsageError(
            "a backup to a store must be encrypted: give a public key with --recipient or "
            "PAIGOW_BACKUP_RECIPIENTS. `paigow secrets backup-key FILE` makes one"
        )
    rules = keep or os.environ.get("PAIGOW_BACKUP_KEEP") or DEFAULT_KEEP
    kept = _read("--keep" if keep else "PAIGOW_BACKUP_KEEP", lambda: parse_keep(rules))
    try:
        done = asyncio.run(back_up_to(store, site, recipients, kept))
    except OSError as error:
        where = tempfile.gettempdir()
        raise click.ClickException(f"cannot write in {where}: {error.strerror or error}") from None
    if as_json:
        facts = {"url": done.url, "bytes": done.size, "deleted": done.deleted}
        click.echo(json.dumps(contents(done.manifest) | facts))
        return
    click.echo(f"Saved {describe(done.manifest)} in {done.url}.")
    click.echo(f"{_encrypted(recipients)} Its {done.size:,} bytes were read back and checked.")
    if done.deleted:
        click.echo(f"Deleted {counted(len(done.deleted), 'older backup')}.")
    if done.left_alone:
        others = counted(done.left_alone, "backup")
        click.echo(f"Left {others} of other epochs, such as those from before a restore.")


def _encrypted(recipients: list["Recipient"]) -> str:
    from paigow_tools.output.text import counted

    return f"It is encrypted to {counted(len(recipients), 'key')}."


def _read(name: str, read: Callable[[], Value]) -> Value:
    try:
        return read()
    except ValueError as problem:
        raise click.UsageError(f"{name} is wrong: {problem}") from None
