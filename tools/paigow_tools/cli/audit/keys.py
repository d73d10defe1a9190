"""`paigow audit keys`."""

import json

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.output.text import printable


@click.command("keys")
@json_option
@with_access
def command(as_json: bool, access: Access) -> None:
    """Print the operator's public keys, current and retired.

    Keep them from before any dispute, and give the file to `verify --key`. It needs no token.

    \b
    Example:
      paigow audit keys > operator.keys
    """
    from paigow_tools.audit.live.public_keys import list_public_keys

    listed = access.run(None, list_public_keys)
    if as_json:
        keys = [
            {"key_id": key.key_id, "public_key": key.public_key.hex(), "current": key.current}
            for key in listed.keys
        ]
        click.echo(json.dumps({"keys": keys}))
        return
    for key in listed.keys:
        standing = "current" if key.current else "retired"
        click.echo(f"{key.public_key.hex()}  {printable(key.key_id)}  {standing}")
