"""The option that names the secret keys with which a backup is decrypted."""

from pathlib import Path

import click

identity_option = click.option(
    "-i",
    "--identity",
    "identity_files",
    multiple=True,
    envvar="PAIGOW_BACKUP_IDENTITY",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="The secret key of an encrypted backup. Repeatable.  [or PAIGOW_BACKUP_IDENTITY]",
)
