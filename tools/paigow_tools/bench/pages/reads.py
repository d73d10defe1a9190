"""What a page at a table asks for besides the table: its news, names, balance and so on."""

import asyncio
from collections.abc import Callable
from time import perf_counter

from paigow_tools.bench.pages.calls import Calls
from paigow_tools.bench.pages.socket import Json


class Reads:
    def __init__(self, calls: Calls, table_id: str, others: Callable[[], list[str]]) -> None:
        """Takes a function that gives the ids of the table's other players."""
        self._calls, self._table_id, self._others = calls, table_id, others
        self._watches = 0
        self._is_first_news = True
        self.news_began_at = 0.0
        """When the present watch of the news brought its first update, by `perf_counter`."""

    async def on_opening(self) -> None:
        self._calls.start(self._calls.watch("Gateway/WatchNews", self._watch_news, self._take_news))
        await asyncio.gather(
            self._calls.call("LobbyService/GetGameOptions"),
            self._calls.call("SettlementService/GetBalance"),
            self._calls.call("LobbyService/ListMyTables"),
        )

    async def on_seeing_table(self) -> None:
        await asyncio.gather(
            self._calls.call("LobbyService/GetListing", tableId=self._table_id),
            self._calls.call("TableService/ListReceiptKeys"),
            self._calls.call("LobbyService/GetPlayers", playerIds=self._others()),
        )

    def _watch_news(self) -> Json:
        self._watches += 1
        self._is_first_news = True
        return {}

    def _take_news(self, _: object) -> None:
        if self._is_first_news:
            self._is_first_news, self.news_began_at = False, perf_counter()
            if self._watches > 1:
                self._calls.start(self._calls.call("LobbyService/ListMyTables"))
                self._calls.start(
                    self._calls.call("LobbyService/GetPlayers", playerIds=self._others())
                )
