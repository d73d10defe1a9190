"""Answers the commonest reads from batches, exactly as their services would."""

from cachetools import LRUCache
from google.protobuf.message import Message

from paigow_api.errors import Refusal
from paigow_api.log import is_player_id
from paigow_gateway.web.frames import Call, message_json
from paigow_gateway.web.reads.news import News
from paigow_gateway.web.reads.room import Room
from paigow_gateway.web.reads.sources import Sources
from paigow_gateway.web.reads.watches import PLAYERS_ONLY
from paigow_gateway.web.upstream import Browser
from paigow_runtime.guard import Guard

MAX_PLAYER_IDS = 200
REMEMBERED_CHARACTERS = 4 << 20


class Answers:
    def __init__(self, guard: Guard, sources: Sources, news: News, room: Room) -> None:
        self._guard = guard
        self._sources = sources
        self._news = news
        self._room = room
        self._encoded: LRUCache[tuple[type, bytes], str] = LRUCache(REMEMBERED_CHARACTERS, len)

    async def answer(self, browser: Browser, call: Call) -> str | None:
        """Returns the response as JSON, or None to leave the call to its service.

        Only the usual forms are answered here, so the service words every refusal of the others.
        """
        if self._sources.are_outdated:
            return None
        try:
            return await self._answer(browser, call)
        except Refusal as refusal:
            if refusal.retryable:
                raise
            return None

    async def _answer(self, browser: Browser, call: Call) -> str | None:
        if call.name == "LobbyService/GetPlayers":
            return await self._players(browser, call)
        if call.request:
            return None
        match call.name:
            case "SettlementService/GetBalance":
                return await self._balance(call)
            case "LobbyService/ListMyTables":
                return await self._own_tables(browser, call)
            case "LobbyService/GetGameOptions":
                return self._json(await self._sources.game_options.ask())
            case "TableService/GetMaintenance":
                return self._json(await self._sources.maintenance.ask())
            case "TableService/ListReceiptKeys":
                return self._json(await self._sources.receipt_keys.ask())
        return None

    async def _balance(self, call: Call) -> str | None:
        player_id = self._player_id(call)
        balance = (await self._sources.balances.ask([player_id])).get(player_id)
        # A new player's own call opens their wallet.
        return None if balance is None else f'{{"balance":{message_json(balance)}}}'

    async def _own_tables(self, browser: Browser, call: Call) -> str:
        player_id = self._player_id(call)
        tables = (await self._sources.table_lists.ask([player_id]))[player_id]
        self._room.after_listing(browser, tables)
        return self._json(tables)

    async def _players(self, browser: Browser, call: Call) -> str | None:
        match call.request:
            case {"playerIds": [*asked], **rest} if not rest and _are_usual(asked):
                player_ids = dict.fromkeys(asked)
            case _:
                return None
        self._player_id(call)
        found = await self._sources.players.ask(player_ids)
        players = [found[player_id] for player_id in player_ids if player_id in found]
        self._news.after_naming(browser, players)
        return f'{{"players":[{",".join(map(self._json, players))}]}}'

    def _player_id(self, call: Call) -> str:
        caller = self._guard.read_token(call.token)
        self._guard.admit(caller, PLAYERS_ONLY)
        return caller.id

    def _json(self, message: Message) -> str:
        """Encodes a message once, since the players at a table are all told much the same."""
        key = type(message), message.SerializeToString()
        if (encoded := self._encoded.get(key)) is None:
            encoded = self._encoded[key] = message_json(message)
        return encoded


def _are_usual(player_ids: list[object]) -> bool:
    return len(player_ids) <= MAX_PLAYER_IDS and all(
        isinstance(player_id, str) and is_player_id(player_id) for player_id in player_ids
    )
