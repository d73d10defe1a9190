"""A witness that cosigns anything, so it prevents no fork, and remembers all that it was shown."""

import time

from aiohttp import web
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from paigow_api.tree.notes import WITNESS, Key, Note, Signature


class GullibleWitness:
    def __init__(self):
        self.seen = set()
        self._signer = Ed25519PrivateKey.generate()
        self.key = Key("gullible.test", WITNESS, self._signer.public_key().public_bytes_raw())

    async def __aenter__(self):
        app = web.Application()
        app.router.add_post("/add-checkpoint", self._cosign)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.env = {"PAIGOW_WITNESSES": f"{self.key} http://127.0.0.1:{port}"}
        return self

    async def __aexit__(self, *exception):
        await self._runner.cleanup()

    async def _cosign(self, request):
        checkpoint = Note.parse((await request.text()).partition("\n\n")[2]).checkpoint
        self.seen.add(checkpoint)
        now = int(time.time())
        signed = self._signer.sign(f"cosignature/v1\ntime {now}\n{checkpoint.body}".encode())
        data = self.key.id + now.to_bytes(8) + signed
        return web.Response(text=str(Signature(self.key.name, data)))
