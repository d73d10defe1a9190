"""Reads the operator's public keys, as they are typed or kept in a file."""

import re
from collections.abc import Collection
from pathlib import Path

from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.format.records import from_base64, parse_json
from paigow_tools.audit.format.text_file import read_text

MAX_KEY_FILE_CHARACTERS = 100_000

_HEX = re.compile(r"[0-9a-fA-F]{64}")
_BASE64 = re.compile(r"[\w+/-]{43}=?", re.ASCII)


def read_keys(given: str) -> Collection[bytes]:
    """Reads a key in hex or base64, or a file with one to a line, or from `audit keys --json`."""
    if key := _key(given):
        return [key]
    try:
        text = read_text(Path(given), MAX_KEY_FILE_CHARACTERS)
        written = _keys_in_json(text) if text.lstrip().startswith("{") else first_words(text)
    except Unreadable as problem:
        raise Unreadable(f"neither a public key in hex or base64, nor a file: {problem}") from None
    keys = [key for each in written if (key := _key(each))]
    if not keys or len(keys) < len(written):
        raise Unreadable("not a list of public keys, as `paigow audit keys` prints them")
    return keys


def first_words(text: str) -> list[str]:
    return [line.split()[0] for line in text.splitlines() if line.strip()[:1] not in ("", "#")]


def _keys_in_json(text: str) -> list[str]:
    keys = parse_json(text).get("keys")
    if not isinstance(keys, list) or not all(isinstance(key, dict) for key in keys):
        return []
    return [str(key.get("public_key") or key.get("publicKey")) for key in keys]


def _key(text: str) -> bytes | None:
    text = text.strip()
    if _HEX.fullmatch(text):
        return bytes.fromhex(text)
    return from_base64(text) if _BASE64.fullmatch(text) else None
