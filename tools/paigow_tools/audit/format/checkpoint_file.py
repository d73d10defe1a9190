"""Reads a checkpoint as `curl` saved it, and witnesses' keys as they are typed or kept."""

import re
from pathlib import Path

from paigow_api.tree.notes import MAX_NOTE_LENGTH, BadNote, Key, Note
from paigow_tools.audit.findings import Unreadable
from paigow_tools.audit.format.keys_file import MAX_KEY_FILE_CHARACTERS, first_words
from paigow_tools.audit.format.text_file import open_text, read_text

LOOK_AHEAD = 4096

_LIKE_A_KEY = re.compile(r"\+[0-9a-fA-F]{8}\+")


def is_checkpoint_file(path: Path) -> bool:
    """Tells a checkpoint from an export, which is JSON."""
    with open_text(path) as file:
        return file.text.read(LOOK_AHEAD).lstrip()[:1] not in ("{", "[", "")


def read_checkpoint(path: Path) -> Note:
    try:
        return Note.parse(read_text(path, MAX_NOTE_LENGTH).strip() + "\n")
    except BadNote as problem:
        raise Unreadable(f"it is neither an export nor a checkpoint: it {problem}") from None


def read_witnesses(given: str) -> list[Key]:
    """Reads a verifier key, or a file with one at the start of each line."""
    if _LIKE_A_KEY.search(given):
        written = given.split()[:1]
    else:
        try:
            written = first_words(read_text(Path(given), MAX_KEY_FILE_CHARACTERS))
        except Unreadable as problem:
            raise Unreadable(f"neither a witness's verifier key, nor a file: {problem}") from None
    if not written:
        raise Unreadable("it has no key")
    try:
        return [Key.of_witness(each) for each in written]
    except BadNote as problem:
        raise Unreadable(f"{'it' if written == [given] else 'a key in it'} {problem}") from None
