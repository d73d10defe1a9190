import copy
import json

import pytest

from paigow_table.domain import commands
from tests.tools.audit.archive.made_archives import MadeArchive
from tests.tools.audit.made_logs import ANN, BEN, CAT, PUBLIC_KEY, Game


@pytest.fixture(scope="session")
def _played():
    """Ten rounds at each of two tables. The second then closes."""
    closed = Game(2, cuts=True).sit(BEN, CAT).play(10)
    for player in (BEN, CAT):
        closed.do(commands.Stand(player))
    closed.do(commands.Tick(), after_ms=400_000)
    assert closed.events[-1].HasField("table_closed")
    return [Game(1).sit(ANN, BEN).play(10).events, closed.events]


@pytest.fixture
def logs(_played):
    return copy.deepcopy(_played)


@pytest.fixture
def made(_played):
    """Ten segments, which is enough for indexes."""
    return MadeArchive(copy.deepcopy(_played)).passes(10)


@pytest.fixture
def folder(made, tmp_path):
    return made.write(tmp_path / "archive")


@pytest.fixture
def verdict(audit):
    def run(folder, *options, key=PUBLIC_KEY):
        result = audit("verify", folder, "--json", *["--key", key.hex()] * bool(key), *options)
        said = json.loads(result.stdout)
        is_open = said.get("extends") and said["extends"]["unsettled"]
        expected = 2 if "unreadable" in said else 1 if not said["sound"] else 3 if is_open else 0
        assert result.exit_code == expected
        said["rules"] = {each["rule"] for each in said.get("findings", ())}
        said["details"] = [each["detail"] for each in said.get("findings", ())]
        return said

    return run
