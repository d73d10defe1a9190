"""The options by which `backup` and `restore` find a game."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.access import data_option, keys_folder, keys_option

if TYPE_CHECKING:
    from paigow_tools.backup.site import Site

_url_option = click.option(
    "--database-url",
    metavar="URL",
    help="A Postgres that is not in the data folder.  [or PAIGOW_DATABASE_URL]",
)


def site_options(command: Callable[..., None]) -> Callable[..., None]:
    return data_option(_url_option(keys_option(command)))


def chosen_site(data: Path | None, database_url: str | None, keys: Path | None) -> "Site":
    from paigow_tools.backup.site import Site

    url = database_url or os.environ.get("PAIGOW_DATABASE_URL") or None
    folder = keys_folder(data, keys)
    if data or not (keys or os.environ.get("PAIGOW_KEYS_DIR")):
        return Site(folder, folder.parent, url)
    if url is None:
        raise click.UsageError("a folder of keys goes with --database-url; or give --data alone")
    return Site(folder, None, url)
