"""Reads a pay table from its name or its amounts, and writes one as JSON."""

import re
import unicodedata
from pathlib import Path

from paigow_rules import PRESETS, SPECIAL_CATEGORIES, Category, PayTable

MAX_TEXT_LENGTH = 1000
INLINE_NAME = "custom"

# A row is an optional category, then everything up to the next word or semicolon.
_ROW = r"([^\W\d](?:[^\W\d]|[ -])*)?[\s:=]*([\d\s.,/+-]*)"
_AMOUNT = r"(\d{0,9})(?:\.(\d{0,2})0*)?"


def read_pay_table(text: str, game_file: Path | None = None) -> PayTable:
    """Reads a preset's name, a name in the game file, or amounts. Raises ValueError otherwise."""
    if len(text) > MAX_TEXT_LENGTH:
        raise ValueError(f"a pay table takes at most {MAX_TEXT_LENGTH} characters")
    plain = unicodedata.normalize("NFKC", text).lower()
    name = " ".join("".join(c for c in plain if unicodedata.category(c) != "Cf").split())
    if name in PRESETS:
        return PRESETS[name]
    is_amounts = re.search(r"=|^[\d\s.,/;+-]+$|\d\s*[,/ ]\s*[\d.]", name)
    if game_file is not None:
        from paigow_lobby.game_file import load_game

        try:
            return load_game(game_file).pay_table(name)
        except ValueError:
            if not is_amounts:
                raise
    if not is_amounts:
        raise ValueError(
            f"unknown pay table {name!r}: choose {', '.join(PRESETS)}, "
            "type amounts such as 3,2,1, or name a --game-file"
        )
    return _read_amounts(name)


def pay_table_json(pay_table: PayTable) -> dict[str, object]:
    """Returns the name, and the amounts in bets."""
    special = {
        category.name: {result: amount / 100 for result, amount in row._asdict().items()}
        for category, row in pay_table.special.items()
    }
    return {"name": pay_table.name, "special": special}


def _read_amounts(text: str) -> PayTable:
    rows: dict[Category | None, list[int]] = {}
    while text := text.lstrip("; "):
        row = re.match(_ROW, text)
        if row is None or not row.group():
            raise ValueError(f"cannot read {text[:20]!r}: write amounts such as flush=4,3,1.5")
        label, numbers = row.groups()
        category = None if label is None or label.strip() == "default" else _read_category(label)
        subject = "the default" if category is None else category.label
        if category in rows:
            raise ValueError(f"the amounts for {subject} are given twice")
        words = re.findall(r"[^\s,/]+", re.sub(r"(?<=\d)-(?=[\d.])", " ", numbers))
        if len(words) != 3:
            raise ValueError(f"{subject} needs three amounts (win, tie, lose), not {len(words)}")
        rows[category] = [_read_hundredths(word) for word in words]
        text = text[row.end() :]
    if not rows:
        raise ValueError("no amounts: write three, such as 3,2,1")
    default = rows.pop(None, None)
    named = {category: row for category, row in rows.items() if category is not None}
    if default is None and len(named) < len(SPECIAL_CATEGORIES):
        raise ValueError("begin with the amounts for the other special hands: 3,2,1; flush=4,3,2")
    return PayTable(INLINE_NAME, dict.fromkeys(SPECIAL_CATEGORIES, default or []) | named)


def _read_category(label: str) -> Category:
    for category in Category:
        if re.sub(r"[ _-]", "", label) == category.label.replace(" ", ""):
            return category
    choices = ", ".join(category.label for category in SPECIAL_CATEGORIES)
    raise ValueError(f"unknown category {label.strip()!r}: choose from {choices}")


def _read_hundredths(word: str) -> int:
    amount = re.fullmatch(_AMOUNT, word.removeprefix("+"))
    if amount is None or not any(amount.groups()):
        raise ValueError(f"{word[:20]!r} is not an amount: write 0 to 1000, to two decimals")
    bets, hundredths = amount.groups("")
    return int(bets + hundredths.ljust(2, "0"))
