"""The gateway's settings."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from paigow_runtime.settings import Address, Settings

_HOST = r"(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?"
_PAGE_URL = re.compile(rf"https?://{_HOST}(?:/[\w./~-]*)?", re.A | re.I)
# An extension or a phone's web view has a scheme of its own.
_ORIGIN = re.compile(rf"[a-z][a-z0-9+.-]*://{_HOST}/?", re.A | re.I)
_DEFAULT_PORT = re.compile(r"^(http://[^/]+):80(?=/|$)|^(https://[^/]+):443(?=/|$)", re.I)


def _one_address(text: str) -> str:
    if "," in text:
        raise ValueError("must be one host:port")
    return text


def _page_url(text: str) -> str:
    if len(text) > 200 or not _PAGE_URL.fullmatch(text.strip()):
        raise ValueError("must be an address such as https://cards.example.org")
    return _without_defaults(text.strip())


def _origins(text: str) -> str:
    """Spells each origin as a browser does."""
    origins = []
    for entry in filter(None, map(str.strip, text.split(","))):
        if not _ORIGIN.fullmatch(entry):
            raise ValueError(f"{entry!r} is not an origin such as https://app.example.org")
        origins.append(_without_defaults(entry).lower())
    return ",".join(origins)


def _without_defaults(url: str) -> str:
    # A browser leaves a default port out of the origin that it sends.
    return _DEFAULT_PORT.sub(r"\1\2", url).rstrip("/")


class GatewaySettings(Settings):
    faces_players = True

    http_listen: Annotated[Address, AfterValidator(_one_address)] | None = Field(
        None, description="The host and port of the page. Without it only gRPC is served."
    )
    public_url: Annotated[str, AfterValidator(_page_url)] | None = Field(
        None,
        description="The page's address in invitations. By default, the one that the inviter used.",
    )
    web_origins: Annotated[str, AfterValidator(_origins)] = Field(
        "",
        description="The origins, with commas between them, whose pages may call the RPCs on the "
        "page's port, such as `https://app.example.org`.",
    )
    proxies: int = Field(
        0,
        ge=0,
        le=8,
        description="How many of your own proxies stand before the gateway, each adding to "
        "X-Forwarded-For. One that adds two addresses, as Google Cloud's balancer does, counts "
        "twice. With 0 that header is ignored.",
    )
    streams_per_address: int = Field(
        1000, ge=1, description="RPC streams that one address may have open on this gateway."
    )
    sockets_per_address: int = Field(
        500, ge=1, description="Browser tabs that one address may have open on this gateway."
    )
    max_bots: int = Field(
        200, ge=0, description="Bots added from the page that this gateway plays at once."
    )

    @property
    def listed_origins(self) -> frozenset[str]:
        return frozenset(filter(None, self.web_origins.split(",")))

    @property
    def serves_page(self) -> bool:
        return self.http_listen is not None
