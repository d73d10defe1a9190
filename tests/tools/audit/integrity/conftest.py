import json

import pytest


@pytest.fixture
def integrity(audit, save):
    """What `audit integrity --json` says of an export."""

    def run(content, *options):
        result = audit("integrity", save(content), "--json", *options)
        said = json.loads(result.stdout)
        assert result.exit_code == (1 if said["suspects"] else 0)
        said["named"] = {each["player_id"]: each for each in said["suspects"]}
        return said

    return run
