"""A backup is restored after the archive has gone on without it. Both are in one bucket."""

import pytest

from paigow_api import Client
from paigow_runtime.objects import ObjectStore
from tests.support.archiving import archive_all
from tests.support.playing import play_round, query, seated
from tests.support.s3 import running_s3
from tests.tools.backup.operating import at, done, posted_everything, run, start, stop


@pytest.fixture
async def bucket(monkeypatch):
    async with running_s3() as s3:
        url = s3.new_bucket()
        for name, value in {**s3.env, "PAIGOW_ARCHIVE_URL": url, "PAIGOW_BACKUP_URL": url}.items():
            monkeypatch.setenv(name, value)
        yield ObjectStore(url)


async def test_newer_segments_stay_untouched_and_the_game_goes_on_beside_them(
    bucket, start_stack, tmp_path, monkeypatch
):
    identity = "--identity", tmp_path / "backup.key"
    recipient = (await run("secrets", "backup-key", identity[1])).stdout.strip()

    async def play_and_archive():
        async with Client(stack.address) as client, seated(client) as (_, tables):
            for _ in range(3):
                await play_round(tables)
        assert (await archive_all(stack)).rounds
        return [each.path.removeprefix("segments/") for each in await bucket.listing("segments")]

    async with start_stack() as stack:
        needed = await play_and_archive()
        await done("backup", *at(stack), "--recipient", recipient)
        newer = [name for name in await play_and_archive() if name not in needed]
        passes = "SELECT store FROM paigow_table.chores WHERE name = 'archive'"
        assert [row[0] for row in await query(stack.admin_database_url, passes)] == [bucket.url]
        before = await bucket.listing("")

        drilled = await done("drill", *identity)
        assert (drilled["archive"]["read"], drilled["archive"]["newer"]) == (len(needed), newer)
        assert (drilled["verify"]["rounds"], drilled["verify"]["tree"]["complete"]) == (3, True)

        await stop(stack)
        restored = await run("restore", bucket.url, *identity, "--replace", *at(stack))
        assert restored.exit_code == 0, restored.output
        assert "has them all" in restored.stdout and f"{newer[-1]}. They stay" in restored.stdout
        with monkeypatch.context() as patch:
            patch.delenv("PAIGOW_ARCHIVE_URL")
            assert "PAIGOW_ARCHIVE_URL" in (await run("restore", "--new-epoch", *at(stack))).output
        assert await bucket.listing("") == before

        await start(stack)
        await play_and_archive()
        assert set(before) < set(await bucket.listing(""))
        await posted_everything(stack)
        assert (await done("audit", "reconcile", "--data", stack.data))["rounds_posted"] == 6
        await done("audit", "export", "--data", stack.data, "-o", tmp_path / "all.jsonl")
        verdict = await done("audit", "verify", tmp_path / "all.jsonl")
        assert (verdict["rounds"], verdict["tree"]["complete"]) == (6, True)

        content = await bucket.get(path := f"segments/{needed[0]}")
        await bucket.delete(path)
        await stop(stack)
        assert needed[0] in (await run("restore", "--new-epoch", *at(stack))).output

    await bucket.put(path, content[:-1] + bytes([content[-1] ^ 1]))
    result = await run("drill", *identity)
    assert result.exit_code == 1 and f"Changed: {needed[0]}." in result.stdout
