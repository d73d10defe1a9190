"""The page's files, compressed once and served from memory."""

import gzip
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from aiohttp import hdrs, web

PAGE_FOLDER = Path(__file__).parent.parent / "page"
# Each is a bundle that loads only when it is needed.
ON_DEMAND_FOLDERS = sorted(index.parent.name for index in PAGE_FOLDER.glob("*/index.js"))

_FILE_OF_PATH = {
    "/": "index.html",
    "/icon.svg": "icon.svg",
    "/main.js": "bundle/main.js",
    **{f"/{folder}.js": f"bundle/{folder}.js" for folder in ON_DEMAND_FOLDERS},
    "/styles.css": "bundle/styles.css",
    "/staff": "staff/index.html",
    "/staff/main.js": "bundle/staff.js",
    "/staff/styles.css": "bundle/staff.css",
}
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
        # the next load, and never as a mix of old and new files.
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
    return {path: _asset(PAGE_FOLDER / file) for path, file in _FILE_OF_PATH.items()}


def _asset(file: Path) -> Asset:
    content = file.read_bytes()
    digest = sha256(content).hexdigest()[:16]
    return Asset(_TYPES[file.suffix], content, gzip.compress(content, mtime=0), digest)
