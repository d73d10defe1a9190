"""Checks what no one service can: a misspelt variable, and two services' that do not fit."""

import difflib
import os
import re
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from paigow_gateway.settings import GatewaySettings
from paigow_lobby.game_file import load_game
from paigow_lobby.settings import LobbySettings
from paigow_runtime.settings import PREFIX, Settings, SettingsError
from paigow_settlement.settings import SettlementSettings
from paigow_table.settings import TableSettings
from paigow_tools.doctor.findings import Finding, failed, ok, warning
from paigow_tools.schedules.settings import ScheduleSettings

SETTINGS: dict[str, type[Settings]] = {
    "lobby": LobbySettings,
    "table": TableSettings,
    "settlement": SettlementSettings,
    "gateway": GatewaySettings,
}
# The command line, the launcher and the tests read these.
OTHER_VARIABLES = (
    "ADDRESS",
    "TOKEN",
    "DATA_DIR",
    "CACHE_DIR",
    "CONDA_CHANNEL",
    "FETCH",
    "PYTHON",
    "LOBBY_ROLE_PASSWORD",
    "TABLE_ROLE_PASSWORD",
    "SETTLEMENT_ROLE_PASSWORD",
    "BACKUP_IDENTITY",
    "REQUIRE_ALL",
    "TEST_DOCKER",
)
KNOWN = {*OTHER_VARIABLES, *(f.upper() for kind in SETTINGS.values() for f in kind.model_fields)}
KNOWN |= {field.upper() for field in ScheduleSettings.model_fields}

_OURS = re.compile(r"PAI?_?[GH]OW?_(.+)")
# Kubernetes makes these for any Service whose name starts with paigow.
_SERVICE_LINK = re.compile(r"(.+_)?(SERVICE_(HOST|PORT.*)|PORT_\d+_(TCP|UDP).*)")


def check_spelling() -> Iterator[Finding]:
    unknown = {}
    for name, value in os.environ.items():
        match = _OURS.fullmatch(name.upper())
        if match is None or _SERVICE_LINK.fullmatch(match[1]) or value.startswith("tcp://"):
            continue
        if not (name.upper().startswith(PREFIX) and match[1] in KNOWN):
            unknown[name] = difflib.get_close_matches(match[1], KNOWN, 1, 0.75)
    for name, likely in sorted(unknown.items()):
        if likely:
            yield failed("variables", f"nothing reads {name}", f"Rename it {PREFIX}{likely[0]}.")
        else:
            yield warning("variables", f"nothing reads {name}", "See docs/configuration.md.")
    if not unknown:
        yield ok("variables", "none is misspelt")


def check_stakes() -> Iterator[Finding]:
    """Warns of stakes that starting chips cannot cover, if all services share these variables."""
    try:
        game = load_game(LobbySettings(**stand_ins(LobbySettings)).game_file)
        settings = SettlementSettings(**stand_ins(SettlementSettings))
    except (SettingsError, ValidationError):
        return  # Other checks name the mistake.
    fix = f"Lower its min_bet or raise {PREFIX}STARTING_CHIPS, unless it is meant for winners."
    for problem in game.stakes_beyond(settings.starting_chips):
        yield warning("stakes", problem, fix)
    if not settings.starting_chips and settings.refill_below and settings.refill_to:
        problem = f"a new player has no chips, but can claim {settings.refill_to:,} as a refill"
        yield warning("stakes", problem, f"Set {PREFIX}REFILL_TO=0, if no chips are to be free.")


def stand_ins(kind: type[Settings]) -> dict[str, Any]:
    """Returns placeholders for the required settings that are left for `paigow up` to supply."""
    values = {"keys_dir": ".", "database_url": "postgresql://"}
    given = {name.upper() for name, value in os.environ.items() if value}
    return {
        name: values.get(name, "localhost:1")
        for name, field in kind.model_fields.items()
        if field.is_required() and f"{PREFIX}{name.upper()}" not in given
    }
