import json

import pytest
from click.testing import CliRunner

from paigow_tools.cli import main
from tests.tools.audit.made_logs import PUBLIC_KEY


@pytest.fixture
def save(tmp_path):
    """Writes lines, text or bytes to a file, and gives its path."""

    def write(content, name="export.jsonl"):
        if not isinstance(content, str | bytes):
            content = "".join(f"{line}\n" for line in content)
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def audit():
    """Runs `paigow audit …` in this process. A traceback fails the test."""

    def run(*arguments):
        return CliRunner().invoke(main, ["audit", *map(str, arguments)], catch_exceptions=False)

    return run


@pytest.fixture
def verdict(audit, save):
    """What `verify --json` says of an export, with the operator's key trusted."""

    def run(content, *options, receipts=None):
        if receipts:
            options = (*options, "--receipts", save(receipts, "receipts.json"))
        result = audit("verify", save(content), "--json", "--key", PUBLIC_KEY.hex(), *options)
        said = json.loads(result.stdout)
        assert result.exit_code == (2 if "unreadable" in said else 0 if said["sound"] else 1)
        said["found"] = [(each["seq"], each["rule"]) for each in said.get("findings", ())]
        return said

    return run
