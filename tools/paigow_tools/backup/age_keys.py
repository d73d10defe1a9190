"""Reads and makes the keys that backups are encrypted to: age's own, and SSH's."""

import contextlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from pyrage import IdentityError, RecipientError, ssh, x25519

from paigow_runtime.files import atomic_file
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.format.text_file import read_text
from paigow_tools.backup.archive import BackupError
from paigow_tools.output.text import printable

Recipient: TypeAlias = x25519.Recipient | ssh.Recipient
Identity: TypeAlias = x25519.Identity | ssh.Identity

MAX_FILE_CHARACTERS = 100_000
MAX_RECIPIENTS = 100

_SECRET = re.compile(r"AGE-SECRET-KEY-|AGE-PLUGIN-|PRIVATE KEY", re.IGNORECASE)
_PUBLIC = re.compile(r"age1[0-9a-z]{20}|(?:ssh|ecdsa|sk)-\S+ +AAAA", re.IGNORECASE)
_COMMA_BETWEEN_KEYS = re.compile(r",\s*(?=age1|ssh-|[/~]|\./|$)", re.IGNORECASE)
# `age-keygen -o FILE` prints a key after these words.
_LABEL = re.compile(r"^public key: *", re.IGNORECASE)


def read_recipients(given: Iterable[str]) -> list[Recipient]:
    """Reads public keys and the names of files of them, parted by commas or lines.

    It raises `ValueError`, whose message never holds a secret key.
    """
    keys = []
    for text in given:
        if _SECRET.search(text):
            raise ValueError("that is a secret key; give its public key, which starts with age1")
        # A comma that no key or path follows is part of a file's name, or of an SSH key's comment.
        for part in _lines(_COMMA_BETWEEN_KEYS.sub("\n", text)):
            keys += _keys_in(part) if _PUBLIC.match(part) else _keys_in_file(part)
    if len(keys) > MAX_RECIPIENTS:
        raise ValueError(f"there are more than {MAX_RECIPIENTS} public keys")
    if not keys:
        raise ValueError("it has no public key")
    return keys


def read_identities(files: Iterable[Path]) -> list[Identity]:
    return [identity for file in files for identity in _identities_in(file)]


def make_identity(file: Path) -> str:
    """Writes a new secret key as `age-keygen` does, and returns its public key."""
    identity = x25519.Identity.generate()
    with atomic_file(file, os.link) as draft:
        draft.write(f"# public key: {identity.to_public()}\n{identity}\n".encode())
    return str(identity.to_public())


def _lines(text: str) -> list[str]:
    stripped = (_LABEL.sub("", line.strip().strip("\ufeff\"'")) for line in text.splitlines())
    return [line for line in stripped if line and not line.startswith("#")]


def _keys_in(line: str) -> list[Recipient]:
    try:
        if line.lower().startswith("age1"):
            return [x25519.Recipient.from_str(key) for key in line.partition("#")[0].split()]
        return [ssh.Recipient.from_str(line)]
    except RecipientError:
        raise ValueError(
            f"{printable(line, 30)} is mistyped, or not a key of age1…, ssh-ed25519 or ssh-rsa"
        ) from None


def _keys_in_file(name: str) -> list[Recipient]:
    try:
        text = _read(Path(name))
    except ValueError as problem:
        # What is neither could be a secret, so only the start of it is shown.
        shown = printable(name, 200 if "/" in name or "." in name else 12)
        raise ValueError(f"{shown} is no public key, nor a file of them ({problem})") from None
    if _SECRET.search(text):
        raise ValueError(
            f"{name} holds a secret key; keep that off this machine, and give its public key"
        )
    if not (lines := _lines(text)) or not all(map(_PUBLIC.match, lines)):
        raise ValueError(f"{name} must hold public keys, one to a line")
    return [key for line in lines for key in _keys_in(line)]


def _identities_in(file: Path) -> list[Identity]:
    if _SECRET.search(str(file)):
        raise BackupError("give the name of the file with the secret key, and not the key itself")
    try:
        text = _read(file)
    except ValueError as problem:
        raise BackupError(f"cannot read the identity {file}: {problem}") from None
    if "PRIVATE KEY-----" in text:
        with contextlib.suppress(IdentityError):
            return [ssh.Identity.from_buffer("\n".join([*_lines(text), ""]).encode())]
        raise BackupError(
            f"{file} has a passphrase, or is no Ed25519 or RSA key: "
            "`age --decrypt` can ask for one, and give you the backup in the clear"
        )
    if not (keys := re.findall(r"AGE-SECRET-KEY-1\w*", text, re.IGNORECASE)):
        raise BackupError(f"{file} has no secret key, which starts with AGE-SECRET-KEY-1")
    try:
        return [x25519.Identity.from_str(key) for key in keys]
    except IdentityError:
        raise BackupError(f"the secret key in {file} is mistyped or cut short") from None


def _read(file: Path) -> str:
    try:
        return read_text(file.expanduser(), MAX_FILE_CHARACTERS)
    except (Unreadable, RuntimeError) as problem:
        raise ValueError(str(problem)) from None
