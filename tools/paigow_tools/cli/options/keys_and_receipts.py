"""The options that give an audit the operator's public keys and a player's receipts."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paigow_tools.cli.options.files import FILE, reading

if TYPE_CHECKING:
    from paigow_api.tree.notes import Key
    from paigow_tools.audit.format.receipts_file import Receipts

key_option = click.option(
    "--key",
    "given_keys",
    multiple=True,
    metavar="KEY",
    help="The operator's public key in hex or base64, or a file from `audit keys`. Repeatable.",
)
receipts_option = click.option(
    "--receipts",
    "receipts_files",
    multiple=True,
    type=FILE,
    metavar="FILE",
    help="Receipts that a player downloaded, to hold the log to. Repeatable.",
)


def trusted_keys(given_keys: Collection[str]) -> list[bytes]:
    from paigow_tools.audit.format.keys_file import read_keys

    keys: list[bytes] = []
    for given in given_keys:
        with reading(f"--key {given[:100]}"):
            keys += read_keys(given)
    return keys


def witness_keys(given_keys: Collection[str]) -> "list[Key]":
    from paigow_tools.audit.format.checkpoint_file import read_witnesses

    keys: list[Key] = []
    for given in given_keys:
        with reading(f"--witness {given[:100]}"):
            keys += read_witnesses(given)
    return keys


def kept_receipts(paths: Collection[Path]) -> "Receipts | None":
    from paigow_tools.audit.format.receipts_file import Receipts, read_receipts

    receipts = Receipts([], [])
    for path in paths:
        with reading(path):
            more = read_receipts(path)
        receipts = receipts.joined(more)
    return receipts if paths else None
