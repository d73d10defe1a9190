"""Whatever keeps `paigow up` from starting gets one line that names it."""

import os
import socket

import pytest

from paigow_tools.stack.ports import free_port


@pytest.mark.parametrize("option", ["--port", "--grpc-port"])
async def test_a_busy_port(up, option):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        line = await up(option, str(port)).refusal()
    assert (
        line == f"Error: port {port} is in use: stop what uses it, or choose another with {option}"
    )


async def test_a_failed_download(up, folder, empty_mirror):
    cache = folder / "cache"
    run = up(PAIGOW_FETCH="always", PAIGOW_CONDA_CHANNEL=empty_mirror, PAIGOW_CACHE_DIR=str(cache))
    line = await run.refusal()
    assert line.startswith("Error: could not fetch Postgres")
    assert empty_mirror in line
    assert list(cache.glob("*/.complete")) == []


async def test_no_kafka_when_it_was_asked_for(up, database_url):
    nobody = f"127.0.0.1:{free_port()}"
    run = up("--bus", "kafka", PAIGOW_DATABASE_URL=database_url, PAIGOW_KAFKA_BOOTSTRAP=nobody)
    assert f"Kafka cannot be had: no broker answers at {nobody}" in await run.refusal()


@pytest.mark.parametrize(
    "url", ["postgresql://me:hunter2@127.0.0.1:{port}/game", "mysql://me:hunter2@127.0.0.1:{port}"]
)
async def test_a_bad_database_url_whose_password_is_not_shown(up, url):
    line = await up(PAIGOW_DATABASE_URL=url.format(port=free_port())).refusal()
    assert "PAIGOW_DATABASE_URL" in line
    assert "hunter2" not in line


async def test_a_setting_that_a_service_refuses(up, database_url):
    run = up("--bus", "direct", PAIGOW_DATABASE_URL=database_url, PAIGOW_LOG_LEVEL="loud")
    assert "PAIGOW_LOG_LEVEL is wrong" in await run.refusal()


async def test_a_file_in_place_of_the_data_folder(up, folder):
    file = folder / "notes.txt"
    file.write_text("keep me")
    assert await up(data=file).refusal() == f"Error: cannot keep data in {file}: it is a file"
    assert file.read_text() == "keep me"


async def test_data_of_a_postgres_version_that_is_not_here(up, folder):
    (folder / "postgres").mkdir()
    (folder / "postgres/PG_VERSION").write_text("99\n")
    (folder / "postgres.password").write_text("secret")
    assert "written by Postgres 99" in await up(data=folder).refusal()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root runs Postgres as another user")
async def test_a_folder_that_postgres_cannot_reach_is_not_loosened(up, folder):
    folder.chmod(0o700)
    assert f"cannot enter {folder}: choose another folder with --data" in await up().refusal()
    assert folder.stat().st_mode & 0o777 == 0o700
