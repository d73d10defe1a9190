"""A release after this one, made from a copy of today's source.

It logs a new kind of event with every deal, which settlement counts in a new table. Both that
schema and the table service's have a migration.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from paigow_runtime.migrate import migration_files
from tests.support.checkout import ROOT

PACKAGES = (
    "libs/paigow_api/paigow_api",
    "services/table/paigow_table",
    "services/settlement/paigow_settlement",
    "tools/paigow_tools",
)
NEW_FIELD = "  oneof kind {\n    CardBurnt card_burnt = 999;\n"
NEW_MESSAGE = "\nmessage CardBurnt { uint64 round = 1; }\n"

MIGRATIONS = {
    "paigow_table": """
        ALTER TABLE heads ADD COLUMN opened_at timestamptz DEFAULT clock_timestamp();
        CREATE INDEX heads_opened ON heads (opened_at);
    """,
    "paigow_settlement": """
        CREATE TABLE burns (table_id text, round bigint, PRIMARY KEY (table_id, round));
        ALTER TABLE players ADD COLUMN joined_at timestamptz NOT NULL DEFAULT now();
    """,
}

ADDED_CODE = {
    "paigow_table/domain/rounds.py": """
def deal(*arguments, _deal=deal):
    happened = _deal(*arguments)
    number = happened[0].round_locked.round or happened[0].round_dealt.round
    return [*happened, Event(card_burnt=events.CardBurnt(round=number))]
""",
    "paigow_table/domain/evolve.py": """
_EVOLVE["card_burnt"] = lambda table, event: table
""",
    "paigow_settlement/store/projection.py": """
class LedgerProjection(LedgerProjection):
    async def apply(self, connection, events):
        await super().apply(connection, events)
        burns = [(e.table_id, e.card_burnt.round) for e in events if e.HasField("card_burnt")]
        await connection.executemany("INSERT INTO burns VALUES ($1, $2)", burns)
""",
}


def build_next_release(folder):
    """Returns the environment in which a process runs it."""
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / Path(package).name)
    _add_the_event(folder)
    for package, sql in MIGRATIONS.items():
        add_migration(folder, package, sql, usable_by_today=True)
    for file, code in ADDED_CODE.items():
        _edit(folder / file, lambda source, code=code: source + code)
    _edit(
        folder / "paigow_tools/audit/checks/allowed_events.py",
        lambda source: source.replace(
            "\n_HANDLERS:", "\nAllowedEventCheck._on_card_burnt = lambda *_: None\n_HANDLERS:"
        ),
    )
    return {"PYTHONPATH": str(folder)}


def add_migration(folder, package, sql, *, usable_by_today):
    migrations = folder / package / "store/migrations"
    last = max(migration_files(migrations))
    heading = f"-- usable from {last}\n" if usable_by_today else ""
    (migrations / f"{last + 1:04}_next.sql").write_text(heading + sql)


def _add_the_event(folder):
    protos = shutil.copytree(ROOT / "proto", folder / "proto")
    _edit(
        protos / "paigow/v1/events.proto",
        lambda source: source.replace("  oneof kind {\n", NEW_FIELD) + NEW_MESSAGE,
    )
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "--proto_path=.", "--python_out=."]
    subprocess.run([*protoc, "paigow/v1/events.proto"], cwd=protos, check=True)
    generated = (protos / "paigow/v1/events_pb2.py").read_text()
    relocated = generated.replace("paigow.v1 import", "paigow_api.v1 import")
    relocated = relocated.replace("DESCRIPTOR, 'paigow.v1.", "DESCRIPTOR, 'paigow_api.v1.")
    (folder / "paigow_api/v1/events_pb2.py").write_text(relocated)


def _edit(path, change):
    source = path.read_text("utf-8")
    changed = change(source)
    assert changed != source, f"{path.name} no longer has what is edited here"
    path.write_text(changed, "utf-8")
