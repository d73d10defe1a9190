"""What the doctor and the audit's commands say of a real archive, on S3, as it is damaged."""

from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from paigow_api import Client
from paigow_runtime.archive import files
from paigow_runtime.objects import ObjectStore
from paigow_tools.staff import calls
from tests.support.archiving import archive_all
from tests.support.playing import play_round, seated
from tests.support.s3 import running_s3
from tests.support.waiting import eventually
from tests.tools.admin.conftest import run

__all__ = ["run"]


@pytest.fixture(scope="module")
async def world(no_shortcuts, start_stack):
    """Two segments. No test but the last lets a service read them, as it would keep the blocks."""
    async with running_s3() as s3:
        env = {**s3.env, "PAIGOW_ARCHIVE_URL": (url := s3.new_bucket())}
        async with start_stack(env=env) as stack, Client(stack.address) as client:
            with pytest.MonkeyPatch.context() as patch:
                for name, value in s3.env.items():
                    patch.setenv(name, value)
                async with seated(client) as (_, tables):
                    for rounds in (2, 1):
                        for _ in range(rounds):
                            await play_round(tables)
                        await archive_all(stack)
                    store = ObjectStore(url)
                    names = [each.path.split("/")[1] for each in await store.listing("segments")]
                    yield SimpleNamespace(stack=stack, s3=s3, store=store, url=url, names=names)


@asynccontextmanager
async def replaced(world, path, change):
    whole = await world.store.get(path)
    await (world.store.put(path, change(whole)) if change else world.store.delete(path))
    try:
        yield
    finally:
        await world.store.put(path, whole)


@pytest.fixture
def doctor(world, run):
    async def doctor(*arguments, **env):
        arguments = arguments or ("--data", world.stack.data) * (not env)
        checks = (await run("doctor", *arguments, "--json", env=env, status=None))["checks"]
        lines = ("{result}: {detail}".format(**c) for c in checks if c["check"] == "archive")
        return "\n".join(lines)

    return doctor


def readers(world, folder):
    commands = [
        ("export", "-o", folder / "all.jsonl"),
        ("reconcile",),
        ("rounds", "--player", "Player 1"),
        ("statement", "--player", "Player 1", "--csv", "-o", folder / "statement.csv"),
        ("follow", folder / "watch", "--once"),
    ]
    return [("audit", *command, "--data", world.stack.data) for command in commands]


async def test_an_auditor_verifies_the_bucket_with_the_operators_keys(world, run, save):
    keys = save(await run("audit", "keys", "--data", world.stack.data), "operator.keys")
    said = await run("audit", "verify", world.url, "--key", keys, "--json")
    assert (said["sound"], said["rounds"], said["archive"]["segments"]) == (True, 2, 2)
    assert said["archive"]["leaves_not_archived"] == 1
    for wrong, cause in (("s3://nowhere", "does not exist"), (f"{world.url}/x", "is no archive")):
        assert cause in await run("audit", "verify", wrong, status=2)


async def test_the_doctor_uses_the_services_own_credentials_and_url(world, doctor, run):
    whole = f"ok: {world.url} has 2 rounds in 2 segments, of which 2 were read and hashed"
    assert await doctor("--data", world.stack.data, AWS_SECRET_ACCESS_KEY="wrong") == whole
    database = {"PAIGOW_DATABASE_URL": world.stack.admin_database_url}

    async def finds_it_in_the_roll_call():
        return await doctor(**database) == whole

    await eventually(finds_it_in_the_roll_call, timeout=60, poll_seconds=1)
    said = await doctor(**database, PAIGOW_ARCHIVE_URL=world.url, AWS_SECRET_ACCESS_KEY="wrong")
    assert f"failed: cannot list {world.url}/seals: The request signature" in said
    said = await doctor(**database, PAIGOW_ARCHIVE_URL=f"{world.url}/x")
    assert f"failed: 2 segments are missing from {world.url}/x" in said
    alone = {
        **database,
        "PAIGOW_KEYS_DIR": str(world.stack.keys_dir),
        "PAIGOW_BUS": "direct",
        "PAIGOW_LISTEN": "127.0.0.1:1",
        **{f"PAIGOW_{n}_ADDRESS": world.stack.address for n in ("LOBBY", "TABLE", "SETTLEMENT")},
    }
    assert await doctor("settlement", **alone) == (
        "failed: old rounds are in an archive, and PAIGOW_ARCHIVE_URL is not set"
    )


async def test_the_doctor_mentions_what_a_restore_or_a_crash_leaves(world, doctor):
    newer = files.decode_seal(await world.store.get(files.seal_path(world.names[1])))
    newer.segment, abandoned = files.new_segment_name(2), files.new_segment_name(3)
    extra = {
        files.seal_path(newer.segment): files.encode_seal(newer),
        files.segment_path(abandoned): b"unused",
        "segments/.DS_Store": b"stray",
        "seals/notes.json": b"{}",
    }
    for path, content in extra.items():
        await world.store.put(path, content)
    try:
        async with replaced(world, files.seal_path(world.names[0]), None):
            _, *others = (await doctor()).splitlines()
    finally:
        for path in extra:
            await world.store.delete(path)
    assert [(line.partition(": ")[0], line.rpartition(": ")[2]) for line in others] == [
        ("warning", world.names[0]),
        ("warning", newer.segment),
        ("ok", abandoned),
    ]


@pytest.mark.parametrize(
    ("change", "how"), [(None, "missing"), (lambda whole: bytes(len(whole)), "changed")]
)
async def test_every_command_names_a_damaged_segment(world, run, doctor, tmp_path, change, how):
    name = world.names[0]
    async with replaced(world, files.segment_path(name), change):
        said = await doctor()
        assert (said.startswith(f"failed: 1 segment is {how}"), said.endswith(name)) == (True, True)
        verdict = await run("audit", "verify", world.url, "--json", status=1)
        assert [each["segment"] for each in verdict["archive"]["damaged"]] == [name]
        for command in readers(world, tmp_path):
            said = await run(*command, status=2)
            assert (f"segment {name} of the archive" in said, how in said) == (True, True), said
    assert [path.name for path in tmp_path.iterdir()] == ["watch"]


async def test_an_outage_of_the_store_is_no_verdict(world, run, doctor, tmp_path, monkeypatch):
    await world.s3.kill()
    assert (await doctor()).startswith(f"failed: cannot list {world.url}/seals")
    assert "cannot list" in await run("audit", "verify", world.url, status=2)
    with monkeypatch.context() as patch:
        patch.setattr(calls, "RETRY_SECONDS", 2)
        for command in readers(world, tmp_path):

            async def names_a_segment(command=command):
                return "of the archive cannot be read" in await run(*command, status=2)

            await eventually(names_a_segment, timeout=120)
    assert [path.name for path in tmp_path.iterdir()] == ["watch"]
    await world.s3.start()
    said = await run(*readers(world, tmp_path)[-1], "--json")
    assert (said["sound"], said["counts"]["rounds"]) == (True, 3)
