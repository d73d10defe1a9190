"""Works out which key files a command uses, and which service is to be told of it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.access import Access, keys_folder, own_token

if TYPE_CHECKING:
    from paigow_tools.admin.key_holder import KeyHolder

OWN_TOKEN_SECONDS = 600


def key_holder(access: Access, keys: Path | None) -> "KeyHolder":
    """Reads the options. Call it before the keys change, while they sign a token that is valid."""
    from paigow_tools.admin.key_holder import KeyHolder
    from paigow_tools.stack import running_stack
    from paigow_tools.staff.login import Login
    from paigow_tools.staff.tokens import this_user

    if access.data and access.address:
        raise click.UsageError("give --data or --address, not both")
    folder = keys_folder(access.data, keys)
    from_variable = not (access.data or keys) and bool(os.environ.get("PAIGOW_KEYS_DIR"))
    is_named = bool(keys) or from_variable
    if access.address and not is_named:
        raise click.UsageError("with --address, give the folder of its key files with --keys")
    is_remote = is_named and bool(access.remote_address())
    name, address, token = access.operator or this_user(), "", ""
    if is_remote:
        address, token = access.remote_address(), access.remote_token()
    elif (stack := running_stack(folder.parent)) and stack.keys_dir == folder.resolve():
        address = stack.address
    if address and not token:
        token = own_token(folder, "operator", name, OWN_TOKEN_SECONDS)
    return KeyHolder(
        folder=folder,
        name=name,
        login=Login(address, token, access.tls) if address else None,
        is_remote=is_remote,
        lobby_database_url=os.environ.get("PAIGOW_DATABASE_URL") if from_variable else None,
        warn=lambda warning: click.echo(f"Warning: {warning}.", err=True),
    )
