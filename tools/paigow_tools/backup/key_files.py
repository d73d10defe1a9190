"""Puts a backup's keys in place without losing any that the folder has gained since."""

from dataclasses import dataclass
from pathlib import Path

from paigow_runtime.keys import DROPPABLE_RINGS, SECRET_RINGS, Keyring, load_keyring, parse_keyring
from paigow_runtime.settings import SettingsError
from paigow_tools.backup.archive import Backup
from paigow_tools.stack import staged_keys

PUBLIC = "token-public"


@dataclass
class KeyPlan:
    folder: Path
    rings: dict[str, Keyring]
    """These are the rings as they will be."""
    changed: list[str]
    foreign: list[str]
    """These files are in the way: they are another game's, or damaged."""

    def stage(self, epoch: str) -> Path | None:
        """Readies the rings for `epoch`, and returns where the files in the way will go."""
        if not self.changed:
            return None
        changed = {name: self.rings[name] for name in self.changed}
        return staged_keys.stage(self.folder, changed, self.foreign, epoch)


def plan_keys(backup: Backup, folder: Path) -> KeyPlan:
    saved = saved_rings(backup)
    found = {name: _read(folder, name) for name in (*SECRET_RINGS, PUBLIC)}
    related = {
        name: ring
        for name in SECRET_RINGS
        if (ring := found[name]) and ring.keys.items() & saved[name].keys.items()
    }
    rings = dict(saved)
    for name in SECRET_RINGS:
        if name not in DROPPABLE_RINGS:
            if name in related:
                rings[name] = _merged(saved[name], related[name])
        elif related and (ring := found[name]):
            # A key that was dropped since the backup may have leaked, and stays dropped.
            related[name] = rings[name] = ring
    rings[PUBLIC] = rings["token"].public()
    changed = [name for name in rings if rings[name] != found[name]]
    foreign = [
        name for name in SECRET_RINGS if name not in related and (folder / f"{name}.json").exists()
    ]
    return KeyPlan(folder, rings, changed, foreign)


def saved_rings(backup: Backup) -> dict[str, Keyring]:
    rings = {}
    for name in SECRET_RINGS:
        try:
            rings[name] = parse_keyring(backup.keys.get(name, b""), Path(backup.path))
        except SettingsError:
            raise backup.damaged(f"it has no usable {name} key") from None
    return rings


def _merged(saved: Keyring, found: Keyring) -> Keyring:
    """Keeps the keys of both: only a key from the lost time tells its receipts from forgeries."""
    newer = found if saved.current_id in found.keys else saved
    return Keyring(newer.current_id, {**found.keys, **saved.keys})


def _read(folder: Path, name: str) -> Keyring | None:
    try:
        return load_keyring(folder, name)
    except SettingsError:
        return None
