"""A tab's socket, on a line that a test can slow down, silence or break."""

import json

from tests.support.page_frames import as_texts


class Line:
    def __init__(self, holds, dies_after, on_request):
        self._on_request = on_request
        self._holds = holds
        self._dies_after = dies_after
        self._held = []
        self.is_dead = False
        self._page = None

    @classmethod
    async def of(cls, tab, *, holds=None, dies_after=None, on_request=None):
        """Reloads the tab on a new line. Both tests are given each frame from the server."""
        line = cls(holds, dies_after, on_request)
        await tab.page.route_web_socket("**/socket", line._connect)
        await tab.page.reload()
        return line

    def _connect(self, page):
        self._page, server = page, page.connect_to_server()
        page.on_message(lambda frame: self._send(server, frame))
        server.on_message(lambda frame: self._deliver(page, frame))

    def _send(self, server, frame):
        if self._on_request:
            self._on_request(json.loads(frame))
        if not self.is_dead:
            server.send(frame)

    async def is_holding(self):
        return bool(self._held)

    def _deliver(self, page, frame):
        texts = as_texts(frame)
        if self._holds and any(map(self._holds, texts)):
            self._held.append(frame)
        elif not self.is_dead:
            page.send(frame)
            self.is_dead = bool(self._dies_after and any(map(self._dies_after, texts)))

    def release(self):
        """Delivers what was held, and holds nothing more."""
        held, self._held, self._holds = self._held, [], None
        for frame in held:
            self._page.send(frame)

    async def reconnect(self):
        self.is_dead, self._dies_after = False, None
        await self._page.close()
