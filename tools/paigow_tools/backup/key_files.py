"""Puts a backup's keys in place without losing any that the folder has gained since."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from paigow_runtime.keys import DROPPABLE_RINGS, SECRET_RINGS, Keyring, load_keyring
from paigow_runtime.settings import SettingsError
from paigow_tools.backup.archive import Backup
from paigow_tools.stack.locations import make_folder, write_private

PUBLIC = "token-public"


@dataclass
class KeyPlan:
    folder: Path
    rings: dict[str, Keyring]
    """These are the rings as they will be."""
    changed: list[str]
    foreign: list[str]
    """These files are in the way: they are another game's, or damaged."""

    def carry_out(self) -> Path | None:
        """Writes the rings, and returns where the files that were in the way have gone."""
        aside = None
        if self.foreign:
            aside = Path(tempfile.mkdtemp(prefix="replaced-", dir=self.folder))
            for name in self.foreign:
                (self.folder / f"{name}.json").rename(aside / f"{name}.json")
        make_folder(self.folder, 0o700)
        for name in self.changed:
            write_private(self.folder / f"{name}.json", self.rings[name].file_text())
        return aside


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
    with tempfile.TemporaryDirectory() as scratch:
        for name in SECRET_RINGS:
            Path(scratch, f"{name}.json").write_bytes(backup.keys.get(name, b""))
            if (ring := _read(Path(scratch), name)) is None:
                raise backup.damaged(f"it has no usable {name} key")
            rings[name] = ring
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
