import os
import stat
import subprocess
import sys

import pytest

from paigow_runtime.keys import ensure_keys, load_keyring
from paigow_runtime.settings import SettingsError


def serve(name, **settings):
    env = os.environ | {f"PAIGOW_{key.upper()}": str(value) for key, value in settings.items()}
    command = [sys.executable, "-m", "paigow_tools", "serve", name]
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def test_a_service_set_up_wrongly_says_so_in_one_line_without_the_secret():
    ended = serve("table", listen="nowhere", database_url="mysql://me:hunter2@localhost/db")
    assert ended.returncode == 2
    (line,) = ended.stderr.splitlines()
    assert "PAIGOW_LISTEN is wrong: 'nowhere' is not host:port" in line
    assert "PAIGOW_KEYS_DIR is not set" in line
    assert "PAIGOW_DATABASE_URL is wrong: must start with postgresql://" in line
    assert "hunter2" not in line


def test_keys_are_made_once_and_for_their_owner_alone(tmp_path):
    ensure_keys(tmp_path)
    made = {path: path.read_bytes() for path in tmp_path.iterdir()}
    ensure_keys(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == made
    assert {stat.S_IMODE(path.stat().st_mode) for path in made} == {0o600}


@pytest.mark.parametrize("content", ["", "[]", '{"current": "a", "keys": {"a": "00"}}'])
def test_a_damaged_key_file_is_named_and_never_replaced(tmp_path, content):
    (tmp_path / "dealer.json").write_text(content)
    ensure_keys(tmp_path)
    with pytest.raises(SettingsError, match=r"dealer\.json"):
        load_keyring(tmp_path, "dealer")
