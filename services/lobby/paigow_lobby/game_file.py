"""The operator's game file: stake levels, pay tables, seats and time limits."""

import codecs
import difflib
import re
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    ValidationError,
    model_validator,
)

from paigow_rules import PRESETS, SPECIAL, PayTable
from paigow_runtime.settings import SettingsError, cause

MIN_SEATS, MAX_SEATS = 2, 7
MIN_TIME_LIMIT, MAX_TIME_LIMIT = 1, 600
MAX_BET = 1_000_000
MAX_FILE_BYTES = 1 << 20

MAX_QUOTED = 60

# By the kind of pydantic's error, where its own words are a programmer's.
_CAUSES = {
    "string_pattern_mismatch": "a name is 1 to 24 lower-case letters, digits, - and _",
    "int_type": "must be a whole number, without quotes",
    "dict_type": "must be a [section]",
    "model_type": "must be a [section]",
    "too_short": "is empty: fill it, or leave it out",
}


def _not_a_switch(value: object) -> object:
    if isinstance(value, bool):  # Or `true` would pass for one second.
        raise ValueError("must be a number of seconds")
    return value


def _three(value: object) -> object:
    if not isinstance(value, list | tuple) or len(value) != 3:
        raise ValueError("must be three amounts, [win, tie, lose], with a point for decimals")
    return value


Duration = Annotated[float, BeforeValidator(_not_a_switch)]
Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,23}$")]
Bet = Annotated[StrictInt, Field(ge=1, le=MAX_BET)]
Bets = Annotated[Decimal, Field(ge=0, decimal_places=2, max_digits=8)]
Amounts = Annotated[tuple[Bets, Bets, Bets], BeforeValidator(_three)]
Wait = Annotated[Duration, Field(ge=0, le=3600)]
Patience = Annotated[Duration, Field(ge=0.1, le=86_400)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Stake(Section):
    min_bet: Bet
    max_bet: Bet

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min_bet > self.max_bet:
            raise ValueError("min_bet is above max_bet")
        return self


class Seconds(Section):
    time_limit: Duration = Field(60, ge=MIN_TIME_LIMIT, le=MAX_TIME_LIMIT)
    showdown_wait: Wait = 5
    raise_wait: Wait = 3
    offer_hold: Patience = 20
    absence: Patience = 300
    empty: Patience = 300


class Game(Section):
    seats: StrictInt = Field(6, ge=MIN_SEATS, le=MAX_SEATS)
    default_pay_table: Name = SPECIAL.name
    seconds: Seconds = Seconds()
    stakes: dict[Name, Stake] = Field(
        {"regular": Stake(min_bet=10, max_bet=100)}, min_length=1, max_length=100
    )
    pay_tables: dict[Name, dict[str, Amounts]] = Field({}, max_length=100)

    @model_validator(mode="after")
    def _pay_tables_are_sound(self) -> Self:
        for name in self.pay_tables:
            if name in PRESETS:
                raise ValueError(f"pay_tables.{name}: a preset has this name; choose another")
            self.pay_table(name)
        if self.default_pay_table not in self.pay_table_names():
            raise ValueError(f"default_pay_table: no pay table is named {self.default_pay_table}")
        return self

    def pay_table_names(self) -> list[str]:
        """The default first."""
        return sorted([*PRESETS, *self.pay_tables], key=lambda n: n != self.default_pay_table)

    def pay_table(self, name: str) -> PayTable:
        if name in PRESETS:
            return PRESETS[name]
        if name not in self.pay_tables:
            known = ", ".join(self.pay_table_names())
            raise ValueError(f"no pay table is named {name[:40]!r}; there are {known}")
        return _pay_table(name, self.pay_tables[name])


def _pay_table(name: str, rows: dict[str, Amounts]) -> PayTable:
    categories = {category.name.lower(): category for category in sorted(SPECIAL.special)}
    for key in rows.keys() - {*categories, "default"}:
        raise ValueError(
            f"pay_tables.{name}.{_shown(key)}: expected default, {', '.join(categories)}"
        )
    special = {}
    for key, category in categories.items():
        if (amounts := rows.get(key, rows.get("default"))) is None:
            raise ValueError(f"pay_tables.{name}.{key}: is missing, and there is no default")
        win, tie, lose = (int(bets * 100) for bets in amounts)
        special[category] = (win, tie, lose)
    try:
        return PayTable(name, special)
    except ValueError as error:
        raise ValueError(f"pay_tables.{name}: {error}") from None


def load_game(path: Path | None) -> Game:
    """The defaults if there is no file. A mistake is a `SettingsError` naming its key."""
    if path is None:
        return Game()
    try:
        return Game.model_validate(_read_toml(path))
    except ValidationError as error:
        problems = "; ".join(
            _problem(found["loc"], found["type"], found["msg"]) for found in error.errors()[:5]
        )
        raise SettingsError(f"{path}: {problems}") from None


def _problem(location: tuple[int | str, ...], kind: str, message: str) -> str:
    parts = [_shown(part) for part in location if isinstance(part, str) and part != "[key]"]
    if kind == "extra_forbidden":
        message = f"is not a known key{_likely_key(parts[-1])}"
    message = _CAUSES.get(kind) or cause(message)
    return f"{'.'.join(parts)}: {message}" if parts else message


def _likely_key(unknown: str) -> str:
    sections: dict[type[Section], str] = {
        Game: "at the top",
        Seconds: "under [seconds]",
        Stake: "under [stakes.NAME]",
    }
    homes = {key: home for section, home in sections.items() for key in section.model_fields}
    for key in difflib.get_close_matches(unknown.lower(), homes, 1):
        return f" (there is {key}, {homes[key]})"
    return ""


def _shown(text: str) -> str:
    """The file's own text, with what is invisible spelt out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:MAX_QUOTED])


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise SettingsError(f"{path}: is larger than {MAX_FILE_BYTES:,} bytes")
    except OSError as error:
        raise SettingsError(f"cannot read the game file {path}: {error.strerror}") from None
    utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Keys and values are ASCII, so only a comment can be in another encoding.
    text = content.decode("utf-16" if utf16 else "utf-8-sig", errors="replace")
    lines = re.split(r"\r\n?|\n", text)
    try:
        return tomllib.loads("\n".join([*lines, ""]), parse_float=Decimal)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        quoted = f": {_shown(lines[int(place[1]) - 1])}" if place else ""
        raise SettingsError(f"{path}: is not valid TOML: {error}{quoted}") from None
    except (ValueError, ArithmeticError):
        raise SettingsError(f"{path}: has a number that is too large") from None
