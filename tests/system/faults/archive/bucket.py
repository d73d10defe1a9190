"""A bucket on a real S3 server, behind a wire, and the ways in which it can fail."""

import hmac
import json
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from hashlib import sha256

import aiohttp

from tests.support.s3 import running_s3
from tests.system.faults.wire import Wire


class Bucket:
    def __init__(self, server, wire):
        self.url = server.new_bucket()
        self.env = {
            **server.env,
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{wire.port}",
            "PAIGOW_ARCHIVE_URL": self.url,
        }
        self._server, self._wire = server, wire

    @asynccontextmanager
    async def killed(self):
        await self._server.kill()
        try:
            yield
        finally:
            await self._server.start()

    @asynccontextmanager
    async def frozen(self):
        self._server.freeze()
        try:
            yield
        finally:
            self._server.thaw()

    @asynccontextmanager
    async def full(self):
        await self._set_quota(1)
        try:
            yield
        finally:
            await self._set_quota(0)

    @asynccontextmanager
    async def damaging(self):
        with self._wire.damaging_answers(lambda request: request.startswith(b"GET ")):
            yield

    async def mend(self):
        """Ends a failure that was cancelled as it began or ended."""
        await self._server.start()
        await self._set_quota(0)

    async def _set_quota(self, size):
        """Calls MinIO's own API, which takes S3's signatures. A quota of 0 is none."""
        path, query = "/minio/admin/v3/set-bucket-quota", f"bucket={self.url.removeprefix('s3://')}"
        body = json.dumps({"size": size, "quota": size, "quotatype": "hard"}).encode()
        headers = _signed(self._server, "PUT", path, query, body)
        url = f"http://{self._server.address}{path}?{query}"
        async with (
            aiohttp.ClientSession() as session,
            session.put(url, data=body, headers=headers) as answer,
        ):
            assert answer.ok, await answer.text()


@asynccontextmanager
async def running_bucket():
    async with running_s3() as server, Wire(server.port) as wire:
        yield Bucket(server, wire)


def _signed(server, method, path, query, body):
    now, digest, env = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}", sha256(body).hexdigest(), server.env
    headers = {"host": server.address, "x-amz-content-sha256": digest, "x-amz-date": now}
    names, lines = ";".join(headers), "".join(f"{k}:{v}\n" for k, v in headers.items())
    request = sha256("\n".join([method, path, query, lines, names, digest]).encode()).hexdigest()
    scope = f"{now[:8]}/{env['AWS_REGION']}/s3/aws4_request"
    key = f"AWS4{env['AWS_SECRET_ACCESS_KEY']}".encode()
    for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{now}\n{scope}\n{request}"]:
        key = hmac.digest(key, part.encode(), "sha256")
    proof = f"Credential={env['AWS_ACCESS_KEY_ID']}/{scope}, SignedHeaders={names}"
    return headers | {"authorization": f"AWS4-HMAC-SHA256 {proof}, Signature={key.hex()}"}
