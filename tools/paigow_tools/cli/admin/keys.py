"""`paigow admin keys`."""

from pathlib import Path

import click

from paigow_tools.cli.options.access import Access, json_option, keys_option, with_access
from paigow_tools.cli.options.act_record import who_and_why
from paigow_tools.cli.options.key_files import key_holder
from paigow_tools.output.terminal import show_result
from paigow_tools.output.text import printable


@click.command("keys")
@click.argument("step", type=click.Choice(["list", "add", "activate", "drop-retired"]))
@click.argument("ring", type=click.Choice(["token", "service", "dealer", "receipt"]))
@keys_option
@who_and_why
@json_option
@with_access
def command(
    step: str, ring: str, keys: Path | None, reason: str, as_json: bool, access: Access
) -> None:
    """Rotate a key, one step at a time. Services read their keys when they start.

    \b
      add           a new key, not yet used; then restart every replica
      activate      use the newest key; then restart every replica
      drop-retired  stop accepting older token or service keys

    With --address, a step is refused until every replica there has restarted with the one before.
    With everything stopped, add and activate need no restart between them.
    """
    from paigow_tools.admin.key_rotation import rotate

    after, to_restart = rotate(key_holder(access, keys), step, ring, reason)
    described: dict[str, object] = {"current": after.current_id, "keys": list(after.keys)}
    lines = [
        f"{key_id}  current" if key_id == after.current_id else key_id for key_id in after.keys
    ]
    if to_restart is not None:
        described["to_restart"] = to_restart
    if to_restart and not as_json:
        click.echo(f"To be restarted: {printable(', '.join(to_restart), 2000)}", err=True)
    show_result(as_json, described, "\n".join(lines))
