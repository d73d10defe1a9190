"""The page's files, compressed once and served from memory."""

import gzip
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from aiohttp import hdrs, web

PAGE_FOLDER = Path(__file__).parent.parent / "page"
PRELOADS_MARK = b"<!-- module preloads -->"

_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


class Asset(NamedTuple):
    content_type: str
    plain: bytes
    gzipped: bytes
    digest: str

    async def serve(self, request: web.Request) -> web.Response:
        # The tag is weak, since it stands for both encodings. `no-cache` makes an upgrade show at
        # the next load, and never as a mix of old and new modules.
        headers: dict[str, str] = {
            hdrs.ETAG: f'W/"{self.digest}"',
            hdrs.CACHE_CONTROL: "no-cache",
            hdrs.VARY: hdrs.ACCEPT_ENCODING,
        }
        if any(tag.value == self.digest for tag in request.if_none_match or ()):
            return web.Response(status=304, headers=headers)
        body = self.plain
        if "gzip" in request.headers.get(hdrs.ACCEPT_ENCODING, ""):
            body, headers[hdrs.CONTENT_ENCODING] = self.gzipped, "gzip"
        return web.Response(
            body=body, content_type=self.content_type, charset="utf-8", headers=headers
        )


def load_assets() -> dict[str, Asset]:
    """Reads the files, keyed by URL path. Nothing else is served, so no request can name a file."""
    files = {
        file.relative_to(PAGE_FOLDER).as_posix(): file
        for file in sorted(PAGE_FOLDER.rglob("*"))
        if file.suffix in _TYPES
    }
    # Otherwise a browser finds the modules one level of imports at a time.
    preloads = "".join(
        f'<link rel="modulepreload" href="{name}">' for name in files if name.endswith(".js")
    )
    index = files.pop("index.html").read_bytes().replace(PRELOADS_MARK, preloads.encode())
    assets = {f"/{name}": _asset(file.suffix, file.read_bytes()) for name, file in files.items()}
    return {"/": _asset(".html", index), **assets}


def _asset(suffix: str, content: bytes) -> Asset:
    digest = sha256(content).hexdigest()[:16]
    return Asset(_TYPES[suffix], content, gzip.compress(content, mtime=0), digest)
