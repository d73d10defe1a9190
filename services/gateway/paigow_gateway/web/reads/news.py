"""`Gateway/WatchNews`: a tab's one watch for its balance, guests' sign-ups and maintenance."""

from collections.abc import Iterable
from typing import NoReturn

from paigow_api.v1.lobby_pb2 import Player
from paigow_gateway.web.frames import compact
from paigow_gateway.web.reads.balances import Balances
from paigow_gateway.web.reads.sign_ups import SignUps
from paigow_gateway.web.reads.sources import Sources
from paigow_gateway.web.reads.watches import Watch, Watches
from paigow_gateway.web.upstream import Browser, OnUpdate
from paigow_runtime.guard import Guard


class News:
    def __init__(self, guard: Guard, sources: Sources) -> None:
        self._sources = sources
        self.watches = Watches(guard, sources, Watch)
        self.balances = Balances(sources)
        self.sign_ups = SignUps(sources)
        self._is_in_maintenance = False

    async def watch(self, browser: Browser, token: str, on_update: OnUpdate) -> NoReturn:
        async with self.watches.opened(browser, token, on_update) as watch:
            try:
                with self.balances.followed(watch):
                    watch.tell(self._maintenance_json())
                    raise await watch.ended
            finally:
                self.sign_ups.forget(watch)

    def after_showdown(self, browser: Browser) -> None:
        if watch := self.watches.by_browser.get(browser.identity):
            self.balances.after_showdown(watch)

    def after_naming(self, browser: Browser, players: Iterable[Player]) -> None:
        if watch := self.watches.by_browser.get(browser.identity):
            self.sign_ups.follow(watch, players)

    async def look_for_maintenance(self) -> None:
        is_on = bool(self.watches.by_browser) and (await self._sources.maintenance.ask()).on
        if is_on != self._is_in_maintenance:
            self._is_in_maintenance = is_on
            await self.watches.tell_all(self._maintenance_json())

    def _maintenance_json(self) -> str:
        return compact({"maintenance": self._is_in_maintenance})
