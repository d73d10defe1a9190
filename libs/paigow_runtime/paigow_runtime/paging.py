"""Cuts pages at a key, so that they cost the same at any depth and never repeat a row."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from paigow_api.errors import invalid

DEFAULT_PAGE_SIZE = 20
MAX_PAGE_SIZE = 100
MAX_BIGINT = 2**63 - 1

Row = TypeVar("Row")


class PageRequest(Protocol):
    page_size: int
    page_token: str


def page_size(asked: int) -> int:
    return min(asked or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)


def token_number(token: str, first: int) -> int:
    """Reads a page's token. The first page has none, and gets `first`."""
    if token and not (token.isascii() and token.isdigit() and len(token) <= 18):
        raise invalid("page_token", "is not from an earlier page")
    return int(token) if token else first


class Page:
    """Pages rows in falling order of a key. Select `key < before`, up to `limit`, then `cut`."""

    def __init__(self, request: PageRequest) -> None:
        self.before = token_number(request.page_token, first=MAX_BIGINT)
        self.size = page_size(request.page_size)
        self.limit = self.size + 1

    def cut(self, rows: Sequence[Row], key: Callable[[Row], int]) -> tuple[Sequence[Row], str]:
        """Returns the page's rows, and the token of the next page if there is one."""
        kept = rows[: self.size]
        return kept, str(key(kept[-1])) if len(rows) > self.size else ""
