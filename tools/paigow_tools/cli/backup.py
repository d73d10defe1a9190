"""`paigow backup`."""

import json
import sys
from pathlib import Path

import click

from paigow_tools.cli.options.access import json_option
from paigow_tools.cli.options.backup_site import chosen_site, site_options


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

    from paigow_tools.backup.dump import save, save_as
    from paigow_tools.backup.summary import contents, describe

    site, piped = chosen_site(data, database_url, keys), str(file) == "-"
    if piped and sys.stdout.isatty():
        raise click.UsageError("a backup is not text: name a file, or pipe it on")

    try:
        manifest = asyncio.run(save(site, sys.stdout.buffer) if piped else save_as(site, file))
    except BrokenPipeError:
        raise
    except OSError as error:
        raise click.ClickException(f"cannot write {file}: {error.strerror or error}") from None
    where = "" if piped else f" in {click.format_filename(file)}"
    told = f"Saved {describe(manifest)}{where}.\nIt holds the secret keys: keep it private."
    click.echo(json.dumps(contents(manifest)) if as_json else told, err=piped)
