"""Calls made as someone, with an access token that is kept fresh."""

import asyncio
import contextlib
import math
import time
import weakref
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

import grpc
from cachetools import LRUCache
from google.protobuf.message import Message

from paigow_api.channels import bearer
from paigow_api.connection import Connection, Rpc
from paigow_api.entropy import TABLES_KEPT
from paigow_api.errors import Reason, Refusal
from paigow_api.retries import pause_before_retry
from paigow_api.status import from_rpc_error
from paigow_api.stream import OnUpdate
from paigow_api.v1 import lobby_pb2
from paigow_api.v1.play_pb2 import Answer, Command

if TYPE_CHECKING:
    from paigow_api.cut.cutter import Cutter

Request = TypeVar("Request")
Response = TypeVar("Response")

REFRESH_AT = 0.5  # of a token's life
REFRESH_SECONDS = 3.0
REFRESH_AGAIN_SECONDS = 30.0
TOKEN_REFRESHED = "the token had expired, and has been refreshed"


class Session:
    def __init__(self, connection: Connection, session: lobby_pb2.Session) -> None:
        self.connection = connection
        self._refreshing = asyncio.Lock()
        self._identity = connection.stream.new_identity()
        weakref.finalize(self, connection.stream.retire, self._identity)
        self._adopt(session)
        self.cutters: LRUCache[str, Cutter] = LRUCache(TABLES_KEPT)
        """By table, so that every `Table` for it answers a lock once, and alike."""

    @property
    def player_id(self) -> str:
        """Whom the calls are made as. A session that is only a token has no profile to say so."""
        if self.profile.player_id:
            return self.profile.player_id
        # It is imported here because few programs need it, and every command would wait for it.
        import jwt

        try:
            return str(jwt.decode(self._token, options={"verify_signature": False}).get("sub", ""))
        except jwt.InvalidTokenError:
            return ""

    def _adopt(self, session: lobby_pb2.Session) -> None:
        self.profile = session.player
        self.refresh_token = session.refresh_token
        self._token = session.access_token
        self._is_visitor = session.standing > lobby_pb2.STANDING_ADMITTED
        life = session.expires_in_ms / 1000 if session.refresh_token else math.inf
        self._refresh_at = time.time() + life * REFRESH_AT

    async def access_token(self) -> str:
        if time.time() >= self._refresh_at:
            # Other calls go on with the old token, so play outlives the lobby while that lasts.
            self._refresh_at = time.time() + REFRESH_AGAIN_SECONDS
            try:
                await self._refresh(self._token)
            except Refusal as refusal:
                if not refusal.retryable:
                    raise
        return self._token

    async def _refresh(self, stale: str) -> None:
        async with self._refreshing:
            if self._token != stale:
                return
            request = lobby_pb2.RefreshTokenRequest(refresh_token=self.refresh_token)
            try:
                answer = await self.connection.lobby.RefreshToken(request, timeout=REFRESH_SECONDS)
            except grpc.aio.AioRpcError as error:
                raise from_rpc_error(error) from None
            self._adopt(answer.session)

    @contextlib.asynccontextmanager
    async def _replaced_by(self, fresh: lobby_pb2.Session) -> AsyncIterator["Session"]:
        """Yields another session of the same player, for a call that ends this one.

        This one then becomes the other, unless the call was refused for good. So it runs on whether
        or not a call that got no answer took effect.
        """
        other, is_refused = Session(self.connection, fresh), False
        async with self._refreshing:
            try:
                yield other
            except Refusal as refusal:
                if is_refused := not refusal.retryable and refusal.reason is not Reason.INTERNAL:
                    with contextlib.suppress(Refusal):
                        await other.call(self.connection.lobby.SignOut, lobby_pb2.SignOutRequest())
                raise
            finally:
                if not is_refused:
                    self._adopt(fresh)
                    self.connection.stream.renew(self._identity, self._token)

    async def authorized(self, attempt: Callable[[str], Awaitable[Response]]) -> Response:
        """Runs `attempt` with a token. One that has expired is refreshed, for the next attempt."""
        token = await self.access_token()
        try:
            return await attempt(token)
        except grpc.aio.AioRpcError as error:
            refusal = from_rpc_error(error)
        except Refusal as error:
            refusal = error
        if refusal.reason is Reason.SESSION_ENDED:
            async with self._refreshing:  # A change of password may be about to bring a new one.
                if self._token != token:
                    raise Refusal(Reason.UNAVAILABLE, TOKEN_REFRESHED)
        if refusal.reason is Reason.NOT_ADMITTED and self._is_visitor and not refusal.metadata:
            # The club may have admitted them since they got this token.
            await self._refresh(token)
            if not self._is_visitor:
                raise Refusal(Reason.UNAVAILABLE, TOKEN_REFRESHED)
        if refusal.reason is not Reason.TOKEN_EXPIRED or not self.refresh_token:
            raise refusal
        await self._refresh(token)
        raise Refusal(Reason.UNAVAILABLE, TOKEN_REFRESHED)

    async def call(self, rpc: Rpc[Request, Response], request: Request) -> Response:
        """Calls any unary RPC, with retries."""
        return await self.connection.retrying(
            lambda: self.authorized(lambda token: rpc(request, metadata=bearer(token)))
        )

    async def watched(self, rpc: Callable[..., Any], request: object) -> AsyncGenerator[Any]:
        """Yields the updates of one of the lobby's watches, and starts it again when it ends."""

        async def start(token: str) -> tuple[Any, Any]:
            call = rpc(request, metadata=bearer(token))
            if not isinstance(first := await call.read(), Message):
                raise Refusal(Reason.UNAVAILABLE, "the lobby ended the watch")
            return call, first

        call, update = await self.connection.retrying(lambda: self.authorized(start))
        while True:
            try:
                while isinstance(update, Message):
                    yield update
                    update = await call.read()
            except grpc.aio.AioRpcError:
                pass  # If the cause lasts, the next start raises it.
            finally:
                call.cancel()
            await asyncio.sleep(pause_before_retry(0))
            call, update = await self.connection.retrying(
                lambda: self.authorized(start), seconds=math.inf
            )

    async def play(self, command: Command) -> Answer:
        """Sends any command of the Play stream, with retries."""
        return await self.connection.retrying(lambda: self.play_once(command))

    async def play_at_most_once(self, command: Command) -> Answer:
        """Sends a command that has no request id, and again only if its token was turned away."""
        try:
            async with asyncio.timeout(self.connection.deadline):
                try:
                    return await self.play_once(command)
                except Refusal as refusal:
                    if refusal.message != TOKEN_REFRESHED:
                        raise
                return await self.play_once(command)
        except TimeoutError:
            raise Refusal(Reason.UNAVAILABLE, "the service did not answer in time") from None

    async def play_once(self, command: Command, on_update: OnUpdate | None = None) -> Answer:
        def send(token: str) -> Awaitable[Answer]:
            return self.connection.stream.send(self._identity, token, command, on_update)

        return await self.authorized(send)
