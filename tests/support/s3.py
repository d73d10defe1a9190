"""A real S3 server, MinIO, on loopback."""

import secrets
import shutil
from contextlib import asynccontextmanager

import aiohttp

from paigow_tools.stack.data_folder import DataFolder
from paigow_tools.stack.ports import free_port
from paigow_tools.stack.server import Command, Server
from tests.support.needs import need_programs


class S3(Server):
    """It can be killed, frozen and started again, like a stack's servers."""

    def __init__(self, folder):
        super().__init__("s3", folder, free_port())
        # With keys given, the client never asks a cloud's metadata address for any.
        self.env = {
            "AWS_ENDPOINT_URL": f"http://{self.address}",
            "AWS_ACCESS_KEY_ID": "paigow",
            "AWS_SECRET_ACCESS_KEY": secrets.token_hex(16),
            "AWS_REGION": "us-east-1",
        }
        self._disk = folder.path / "s3"

    def new_bucket(self):
        name = f"test-{secrets.token_hex(6)}"
        (self._disk / name).mkdir(parents=True)
        return f"s3://{name}"

    async def prepare(self):
        self._disk.mkdir(exist_ok=True)
        env = {
            "HOME": str(self.folder.path),
            "MINIO_ROOT_USER": self.env["AWS_ACCESS_KEY_ID"],
            "MINIO_ROOT_PASSWORD": self.env["AWS_SECRET_ACCESS_KEY"],
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
        }
        arguments = [shutil.which("minio"), "server", "--quiet", "--address", self.address]
        return Command([*arguments, self._disk], env)

    async def answers(self):
        try:
            async with (
                aiohttp.ClientSession() as session,
                session.get(f"http://{self.address}/minio/health/cluster") as answer,
            ):
                return answer.ok
        except aiohttp.ClientError:
            return False


@asynccontextmanager
async def running_s3():
    need_programs("minio")
    async with DataFolder() as folder:
        server = S3(folder)
        try:
            await server.start()
            yield server
        finally:
            await server.kill()
