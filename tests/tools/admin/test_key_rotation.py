import json

import pytest
from click.testing import CliRunner

from paigow_api import Refusal
from paigow_runtime.keys import ensure_keys, load_keyring
from paigow_runtime.tokens import TokenReader, issue_token
from paigow_tools.cli import main


def keys(folder, *arguments):
    return CliRunner().invoke(main, ["admin", "keys", *arguments, "--keys", str(folder), "--json"])


def test_a_token_key_is_known_before_it_is_used_and_accepted_until_it_is_dropped(tmp_path):
    def token():
        return issue_token(load_keyring(tmp_path, "token"), "player", "ann", 60, session_id="s")

    def reader():
        return TokenReader(load_keyring(tmp_path, "token-public"))

    ensure_keys(tmp_path)
    old = token()
    added = json.loads(keys(tmp_path, "add", "token").stdout)
    assert added["current"] == added["keys"][0]
    not_yet_restarted = reader()
    assert json.loads(keys(tmp_path, "activate", "token").stdout)["current"] == added["keys"][1]
    assert not_yet_restarted.read(token()).id == reader().read(old).id == "ann"
    assert json.loads(keys(tmp_path, "drop-retired", "token").stdout)["keys"] == added["keys"][1:]
    with pytest.raises(Refusal):
        reader().read(old)


@pytest.mark.parametrize("ring", ["dealer", "receipt"])
def test_keys_that_the_log_depends_on_cannot_be_dropped(tmp_path, ring):
    ensure_keys(tmp_path)
    result = keys(tmp_path, "drop-retired", ring)
    assert (result.exit_code, "kept for good" in result.stderr) == (1, True)


def test_a_rotation_with_no_service_running_is_noted_for_the_lobby(tmp_path):
    ensure_keys(tmp_path)
    new_key = json.loads(keys(tmp_path, "add", "dealer", "--as", "night-desk").stdout)["keys"][1]
    keys(tmp_path, "list", "dealer")
    (noted,) = map(json.loads, (tmp_path / "acts.jsonl").read_text().splitlines())
    assert (noted["operator"], noted["deed"]["detail"]) == ("night-desk", f"add {new_key}")
