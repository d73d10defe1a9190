"""`paigow admin keys`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.admin.acting import acting
from paigow_tools.cli.options.access import Access, json_option, keys_option, with_access
from paigow_tools.output.terminal import show_result
from paigow_tools.output.text import printable

if TYPE_CHECKING:
    from paigow_runtime.keys import Keyring
    from paigow_tools.admin.survey import Survey


@click.command("keys")
@click.argument("step", type=click.Choice(["list", "add", "activate", "drop-retired"]))
@click.argument("ring", type=click.Choice(["token", "service", "dealer", "receipt"]))
@keys_option
@acting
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
    from paigow_runtime import keys as key_files
    from paigow_tools.admin.key_holder import KeyHolder

    holder = KeyHolder(access, keys)
    before, running = key_files.load_keyring(holder.folder, ring), holder.survey()
    steps = {
        "add": key_files.add_key,
        "activate": key_files.activate_newest_key,
        "drop-retired": key_files.drop_retired_keys,
    }
    if step in steps and running and holder.is_remote:
        _require_restarted(running, ring, before)
    try:
        if step in steps:
            steps[step](holder.folder, ring)
    except OSError as error:
        raise click.ClickException(f"cannot write in {holder.folder}: {error.strerror}") from None
    after = key_files.load_keyring(holder.folder, ring)
    if after != before:
        changed = before.keys.keys() ^ after.keys.keys() or {after.current_id}
        holder.record("keys", ring, f"{step} {' '.join(sorted(changed))}"[:300], reason)
    described: dict[str, object] = {"current": after.current_id, "keys": list(after.keys)}
    lines = [
        f"{key_id}  current" if key_id == after.current_id else key_id for key_id in after.keys
    ]
    if running:
        described["to_restart"] = stale = _with_other_keys(running, ring, after)
        if stale and not as_json:
            click.echo(f"To be restarted: {printable(', '.join(stale), 2000)}", err=True)
    show_result(as_json, described, "\n".join(lines))


def _with_other_keys(running: "Survey", name: str, ring: "Keyring") -> list[str]:
    return [
        replica.name
        for replica in running.replicas
        if (known := replica.rings.get(name)) is not None
        and (known.current, set(known.key_ids)) != (ring.current_id, set(ring.keys))
    ]


def _require_restarted(running: "Survey", name: str, ring: "Keyring") -> None:
    if running.silent:
        raise click.ClickException(f"{running.silent[0]} does not answer, so its keys are unknown")
    if stale := _with_other_keys(running, name, ring):
        raise click.ClickException(
            f"these replicas have other {name} keys than this folder: "
            f"{printable(', '.join(stale), 2000)}. Give them these files and restart them first"
        )
