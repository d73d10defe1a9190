"""Runs a piece of work as a player, in a session that ends with it."""

import contextlib
from collections.abc import Awaitable, Callable
from typing import TypeVar

from paigow_api import Refusal
from paigow_api.v1.lobby_pb2 import SignInRequest, SignOutRequest
from paigow_api.v1.lobby_pb2_grpc import LobbyServiceStub
from paigow_tools.staff.calls import Staff
from paigow_tools.staff.login import Login

Result = TypeVar("Result")


async def as_account(
    anyone: Staff,
    login: Login,
    name: str,
    password: str,
    work: Callable[[Staff], Awaitable[Result]],
) -> Result:
    lobby = LobbyServiceStub(anyone.channel)
    request = SignInRequest(name=name, password=password, client="paigow")
    token = (await anyone.call(lobby.SignIn, request)).session.access_token
    try:
        async with login._replace(token=token).connect() as player:
            return await work(player)
    finally:
        with contextlib.suppress(Refusal):
            await anyone.call(lobby.SignOut, SignOutRequest(), token=token)
