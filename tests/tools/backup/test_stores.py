"""One running game is backed up to stores, and its backups are restored and drilled."""

import asyncio
import hashlib
import json
import os
import signal
import socket
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from paigow_api import Client
from paigow_runtime.objects import ObjectStore
from paigow_tools.backup import drill
from paigow_tools.stack import orphans
from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.postgres import url_of_running
from tests.support.metrics import ANY_METRICS_PORT, scraped
from tests.support.playing import deal, play_round, query, seated
from tests.support.s3 import running_s3
from tests.support.waiting import eventually
from tests.tools.audit.made_proofs import Witness
from tests.tools.backup.operating import at, done, posted_everything, refusal, run

DAY = 86_400


@pytest.fixture(scope="module")
async def game(start_stack, tmp_path_factory):
    """It has played two rounds, which a checkpoint covers."""
    identity = tmp_path_factory.mktemp("age") / "backup.key"
    recipient = (await run("secrets", "backup-key", identity)).stdout.strip()
    async with (
        start_stack(env={"PAIGOW_BACKUP_EVERY": "1d", **ANY_METRICS_PORT}) as stack,
        Client(stack.address) as client,
        seated(client) as (_, tables),
    ):
        for _ in range(2):
            await play_round(tables)
        await posted_everything(stack)
        # The first leaf, two players' starting chips, and two showdowns.
        signed = "SELECT checkpoint FROM paigow_table.trees WHERE checkpoint_size = 5"
        [(checkpoint,)] = await eventually(lambda: query(stack.admin_database_url, signed), 120)
        yield SimpleNamespace(
            stack=stack,
            tables=tables,
            checkpoint=checkpoint,
            identity=("--identity", identity),
            backup=("backup", *at(stack), "--recipient", recipient),
        )


@pytest.fixture
def elsewhere(database_url, tmp_path):
    return "--database-url", database_url, "--keys", tmp_path / "keys"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


async def listed(store):
    return [each["url"] for each in (await done("restore", store, "--list"))["backups"]]


async def test_a_backup_is_late_until_one_reaches_a_store(game, tmp_path):
    async def age():
        return await scraped(game.stack, "paigow_backup_age_seconds")

    async def warnings():
        status = json.loads(
            (await run("admin", "status", "--data", game.stack.data, "--json")).stdout
        )
        return [each for each in status["warnings"] if "backup" in each]

    never = """
        UPDATE paigow_table.chores
        SET expected_since = now() - interval '49h', done_at = NULL, store = ''
    """
    await query(game.stack.admin_database_url, never)
    await done(*game.backup, tmp_path / "by hand.age")
    await eventually(lambda: scraped(game.stack, "paigow_backup_max_age_seconds"))
    assert await age() > await scraped(game.stack, "paigow_backup_max_age_seconds") == 1.5 * DAY
    assert await scraped(game.stack, "paigow_archive_max_age_seconds") == 0
    assert await warnings() == [
        "there has been no good backup in the 2 days since it was scheduled"
    ]

    async def is_fresh():
        return await age() < DAY

    await done(*game.backup, "--to", tmp_path / "store")
    await eventually(is_fresh)
    assert not await warnings()


async def test_a_bucket_gets_only_ciphertext_and_its_newest_backup_restores(
    game, elsewhere, monkeypatch
):
    async with running_s3() as s3:
        for name, value in s3.env.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("PAIGOW_BACKUP_URL", bucket := f"{s3.new_bucket()}/club")
        saved = [await done(*game.backup, "--keep=2") for _ in range(3)]
        assert await listed(bucket) == [each["url"] for each in saved[1:]]
        store, path = ObjectStore(bucket), saved[2]["url"].removeprefix(f"{bucket}/")
        assert len(await store.listing("")) == 4
        content = await store.get(path)
        assert content.startswith(b"age-encryption.org/v1") and b"dealer" not in content
        assert hashlib.sha256(content).hexdigest().encode() in await store.get(f"{path}.sha256")

        assert "--identity" in await refusal("restore", bucket, *elsewhere)
        named = await done("restore", saved[1]["url"], "--check", *game.identity)
        assert named["taken_at"] == saved[1]["taken_at"]
        assert "is missing" in await refusal("restore", saved[0]["url"], "--check")
        restored = await done("restore", bucket, *game.identity, *elsewhere)
        assert (restored["url"], restored["players"]) == (saved[2]["url"], 2)

        # The copy has the game's id and keys, and still must not rotate its backups.
        copy = await done("backup", *game.backup[-2:], *elsewhere, "--keep=1")
        assert await listed(bucket) == [saved[1]["url"], saved[2]["url"], copy["url"]]
        assert "bucket does not exist" in await refusal(*game.backup, "--to", "s3://absent")


async def test_rotation_spares_the_archive_strangers_and_another_game(game, tmp_path):
    first = Path((await done(*game.backup, "--to", tmp_path))["url"])
    theirs = tmp_path / "backups/0123456789ab" / first.name
    others = [
        tmp_path / "segments/1",
        tmp_path / "seals/1",
        first.with_name("mine.zip.age"),
        theirs,
    ]
    for path in others:
        path.parent.mkdir(exist_ok=True)
        path.write_text("not this game's")
    second = await done(*game.backup, "--to", tmp_path, "--keep=1")
    assert second["deleted"] == [str(first.relative_to(tmp_path))]
    assert files_in(tmp_path).keys() == {
        *others,
        *(Path(second["url"] + e) for e in ("", ".sha256")),
    }

    told = await refusal("restore", tmp_path, "--check", *game.identity)
    assert "2 games" in told and str(theirs.parent) in told
    assert (await done("restore", first.parent, "--check", *game.identity))["url"] == second["url"]


async def test_an_upload_that_reads_back_wrong_is_no_backup_and_deletes_none(
    game, tmp_path, monkeypatch
):
    good = await done(*game.backup, "--to", tmp_path)
    before, put = files_in(tmp_path), ObjectStore.put
    recorded = await query(game.stack.admin_database_url, "SELECT * FROM paigow_table.chores")

    async def put_on_a_bad_disk(store, path, content):
        await put(store, path, content)
        os.truncate(tmp_path / path, 1000)

    with monkeypatch.context() as patch:
        patch.setattr(ObjectStore, "put", put_on_a_bad_disk)
        assert "not what was written" in await refusal(*game.backup, "--to", tmp_path, "--keep=1")
    assert files_in(tmp_path) == before
    assert (
        await query(game.stack.admin_database_url, "SELECT * FROM paigow_table.chores") == recorded
    )

    # This is what a backup leaves if it is killed before it has read back.
    unchecked = Path((await done(*game.backup, "--to", tmp_path))["url"])
    unchecked.with_name(f"{unchecked.name}.sha256").unlink()
    assert (await done("restore", tmp_path, "--check", *game.identity))["url"] == good["url"]
    assert (await done(*game.backup, "--to", tmp_path, "--keep=2"))["deleted"] == []


async def test_a_store_needs_a_recipient_and_a_folder_that_has_gone_is_not_made_again(
    game, tmp_path
):
    result = await run("backup", *at(game.stack), "--to", tmp_path / "disk")
    assert result.exit_code == 2 and "must be encrypted" in result.stderr
    await done(*game.backup, "--to", tmp_path / "disk")
    (tmp_path / "disk").rename(tmp_path / "unmounted")
    assert "is not a folder" in await refusal(*game.backup, "--to", tmp_path / "disk")


async def test_a_drill_proves_the_backups_own_checkpoint_and_touches_nothing_else(
    game, tmp_path, monkeypatch
):
    await deal(game.tables)
    saved = await done(*game.backup, "--to", store := tmp_path / "store")
    real = "SELECT id, (SELECT done_at FROM paigow_table.chores) FROM paigow_table.epoch"
    before = files_in(tmp_path), await query(game.stack.admin_database_url, real)
    download, scratch = drill.download, {}

    async def download_and_look(auditor, selection, path, **options):
        await download(auditor, selection, path, **options)
        scratch["folder"] = path.parent
        url = url_of_running(path.parent)
        scratch["trees"] = await query(url, "SELECT checkpoint FROM paigow_table.trees")

    with socket.create_server(("127.0.0.1", 0)) as bystander:
        address = f"127.0.0.1:{bystander.getsockname()[1]}"
        surroundings = {
            "DATABASE_URL": game.stack.admin_database_url,
            "KEYS_DIR": game.stack.keys_dir,
            "DATA_DIR": game.stack.data,
            "KAFKA_BOOTSTRAP": address,
            "METRICS_LISTEN": address,
            "OTLP_ENDPOINT": f"http://{address}",
            "WITNESSES": f"{Witness('w.test').key} http://{address}",
            "SMTP_URL": f"smtp://{address}",
            "SIGN_CHECKPOINTS": "true",
            "BACKUP_URL": store,
            "BACKUP_RECIPIENTS": game.backup[-1],
            "BACKUP_EVERY": "1s",
            "ARCHIVE_URL": tmp_path,
            "ARCHIVE_OLDER_THAN": "1s",
        }
        for name, value in surroundings.items():
            monkeypatch.setenv(f"PAIGOW_{name}", str(value))
        monkeypatch.setattr(drill, "download", download_and_look)
        report = await done("drill", *game.identity)
        bystander.setblocking(False)
        with pytest.raises(BlockingIOError):
            bystander.accept()

    assert (report["sound"], report["backup"]) == (True, saved["url"])
    verdict = report["verify"]
    assert (verdict["rounds"], report["reconcile"]["rounds_posted"]) == (2, 2)
    assert (verdict["tree"]["checkpoint"], verdict["tree"]["complete"]) == (game.checkpoint, True)
    assert (verdict["wallets"]["players"], verdict["wallets"]["total"]) == (2, 0)
    assert [row[0] for row in scratch["trees"]] == [game.checkpoint]
    assert not scratch["folder"].exists()
    assert (files_in(tmp_path), await query(game.stack.admin_database_url, real)) == before


async def test_a_drill_finds_a_ledger_that_was_changed(game, tmp_path):
    await done("backup", tmp_path / "true.zip", *at(game.stack))
    with (
        zipfile.ZipFile(tmp_path / "true.zip") as true,
        zipfile.ZipFile(tmp_path / "false.zip", "w") as false,
    ):
        schemas = json.loads(true.read("manifest.json"))["schemas"]
        column = schemas["paigow_settlement"]["tables"]["balances"]["columns"].index("chips")
        for name in true.namelist():
            content = true.read(name)
            if name == "paigow_settlement/balances.tsv":
                rows = [line.split(b"\t") for line in content.splitlines()]
                rows[-1][column] = b"%d" % (int(rows[-1][column]) + 7)
                content = b"".join(b"\t".join(row) + b"\n" for row in rows)
            false.writestr(name, content)
    result = await run("drill", tmp_path / "false.zip")
    assert result.exit_code == 1, result.output
    assert "THE BACKUP IS NOT SOUND" in result.stdout and "and its postings" in result.stdout


async def test_a_drill_tells_a_bad_backup_from_one_that_it_cannot_open(game, tmp_path):
    await done(*game.backup, file := tmp_path / "monday.zip.age")
    assert (await done("restore", file, "--check", *game.identity))["players"] == 2
    assert (await run("drill", file)).exit_code == 2
    assert (await run("drill", tmp_path, *game.identity)).exit_code == 2
    os.truncate(file, file.stat().st_size - 1)
    result = await run("drill", file, *game.identity, "--json")
    assert result.exit_code == 1 and "cut short" in json.loads(result.stdout)["problem"]


async def test_ctrl_c_leaves_nothing_of_a_drill(game, tmp_path):
    await done("backup", tmp_path / "monday.zip", *at(game.stack))
    async with DataFolder() as outer:
        (tmp := outer.path / "tmp").mkdir()
        tmp.chmod(0o755)
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "paigow_tools", "drill", tmp_path / "monday.zip"),
            env=os.environ | {"TMPDIR": str(tmp)},
            stderr=subprocess.PIPE,
            # A test run in the background would hand down an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        await eventually(lambda: list(tmp.glob("*/game/logs/gateway-0.log")), 180)
        family = orphans.family(psutil.Process(process.pid))
        process.send_signal(signal.SIGINT)
        _, said = await process.communicate()
        assert (process.returncode, said.split()) == (130, [b"Interrupted"])
        assert not list(tmp.iterdir())
        await eventually(lambda: not any(map(orphans.is_alive, family)))
