"""Takes one step of a key's rotation, and finds the replicas that have yet to follow it."""

from typing import NamedTuple

from paigow_runtime.keys import (
    Keyring,
    activate_newest_key,
    add_key,
    drop_retired_keys,
    load_keyring,
)
from paigow_tools.admin.key_holder import KeyHolder
from paigow_tools.admin.survey import Survey
from paigow_tools.errors import ToolError
from paigow_tools.output.text import printable

_STEPS = {"add": add_key, "activate": activate_newest_key, "drop-retired": drop_retired_keys}


class Rotation(NamedTuple):
    ring: Keyring
    to_restart: list[str] | None
    """The replicas that run with other keys, or None if no service could be asked."""


def rotate(holder: KeyHolder, step: str, ring: str, reason: str) -> Rotation:
    """Takes the step and records it. The step "list" changes nothing."""
    before, running = load_keyring(holder.folder, ring), holder.survey()
    if step != "list":
        if running and holder.is_remote:
            _require_restarted(running, ring, before)
        try:
            _STEPS[step](holder.folder, ring)
        except OSError as error:
            raise ToolError(f"cannot write in {holder.folder}: {error.strerror}") from None
    after = load_keyring(holder.folder, ring)
    if after != before:
        changed = before.keys.keys() ^ after.keys.keys() or {after.current_id}
        holder.record("keys", ring, f"{step} {' '.join(sorted(changed))}"[:300], reason)
    return Rotation(after, _with_other_keys(running, ring, after) if running else None)


def _with_other_keys(running: Survey, name: str, ring: Keyring) -> list[str]:
    return [
        replica.name
        for replica in running.replicas
        if (known := replica.rings.get(name)) is not None
        and (known.current, set(known.key_ids)) != (ring.current_id, set(ring.keys))
    ]


def _require_restarted(running: Survey, name: str, ring: Keyring) -> None:
    if running.silent:
        raise ToolError(f"{running.silent[0]} does not answer, so its keys are unknown")
    if stale := _with_other_keys(running, name, ring):
        raise ToolError(
            f"these replicas have other {name} keys than this folder: "
            f"{printable(', '.join(stale), 2000)}. Give them these files and restart them first"
        )
