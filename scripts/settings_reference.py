"""Writes the variables in docs/configuration.md from the code. `--check` fails if stale."""

import sys
from pathlib import Path

from pydantic.fields import FieldInfo
from pydantic_settings import BaseSettings

from paigow_gateway.settings import GatewaySettings
from paigow_lobby.settings import LobbySettings
from paigow_runtime.settings import PREFIX, Settings, StatefulSettings
from paigow_settlement.settings import SettlementSettings
from paigow_table.settings import TableSettings
from paigow_tools.schedules.settings import ScheduleSettings

MANUAL = Path(__file__).resolve().parent.parent / "docs" / "configuration.md"
MARK = "<!-- The rest is written by scripts/settings_reference.py. -->\n"
SECTIONS: dict[str, type[BaseSettings]] = {
    "Every service": Settings,
    "Lobby, table and settlement": StatefulSettings,
    "Lobby": LobbySettings,
    "Table": TableSettings,
    "Settlement": SettlementSettings,
    "Gateway": GatewaySettings,
    "The schedules of `paigow up`": ScheduleSettings,
}


def default_of(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or field.default is None or str(field.default) == "":
        return ""
    return f"`{str(field.default).lower() if isinstance(field.default, bool) else field.default}`"


def section(title: str, kind: type[BaseSettings]) -> str:
    rows = "".join(
        f"| `{PREFIX}{name.upper()}` | {default_of(field)} | {field.description} |\n"
        for name, field in kind.model_fields.items()
        if name in kind.__annotations__
    )
    return f"\n### {title}\n\n| variable | default | meaning |\n| --- | --- | --- |\n{rows}"


if __name__ == "__main__":
    written = MANUAL.read_text("utf-8")
    reference = "".join(section(*entry) for entry in SECTIONS.items())
    current = written.partition(MARK)[0] + MARK + reference
    if "--check" in sys.argv[1:] and current != written:
        sys.exit("Out of date: docs/configuration.md. Run scripts/settings_reference.py.")
    MANUAL.write_text(current, "utf-8")
