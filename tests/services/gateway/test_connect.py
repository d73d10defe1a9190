"""The public RPCs on the page's port, by the Connect protocol and gRPC-Web."""

import json

import pytest
from pydantic import ValidationError

from paigow_api.v1 import internal_pb2, lobby_pb2
from paigow_api.v1 import table_pb2 as pb
from paigow_gateway.settings import GatewaySettings
from paigow_runtime.service import MAX_REQUEST_BYTES
from tests.services.gateway.conftest import LISTED_ORIGIN
from tests.support.over_http import (
    END_OF_CONNECT,
    enveloped,
    grpc_web_trailers,
    info_in_trailers,
    info_of,
    next_envelope,
    next_json,
    post,
    watch,
)
from tests.support.playing import seated

GUEST = "LobbyService/SignInAsGuest"
GRPC_WEB = "application/grpc-web+proto"


@pytest.fixture(autouse=True)
def _nothing_is_logged_as_a_fault(stack):
    before = len(stack.log_path("gateway").read_text())
    yield
    assert '"error"' not in stack.log_path("gateway").read_text()[before:]


@pytest.fixture
async def table(client):
    """A watched table, with `token` for the player who sits at it."""
    async with seated(client, 1) as ((player,), (table,)):
        table.token = await player.access_token()
        yield table


async def test_a_call_may_be_json_or_binary_or_grpc_web(stack, http):
    async with post(http, stack, GUEST, {"name": "Hòa"}) as answer:
        assert (await answer.json())["session"]["player"]["name"] == "Hòa"
    request = lobby_pb2.SignInAsGuestRequest(name="Lan").SerializeToString()
    async with post(http, stack, GUEST, request, "application/proto") as answer:
        responses = [await answer.read()]
    async with post(http, stack, GUEST, enveloped(request), GRPC_WEB) as answer:
        responses.append((await next_envelope(answer))[1])
        assert await grpc_web_trailers(answer) == {"grpc-status": "0"}
    for response in map(lobby_pb2.SignInAsGuestResponse.FromString, responses):
        assert response.session.player.name == "Lan"


async def test_a_refusal_has_its_status_reason_and_metadata(stack, http, table):
    rpc, request = "TableService/SetBet", {"tableId": table.id, "bet": 1}
    async with post(http, stack, rpc, request, token=table.token) as answer:
        error = await answer.json()
        assert (answer.status, error["code"]) == (400, "out_of_range")
        assert answer.headers["Trailer-Paigow-Reason"] == "BET_OUT_OF_RANGE"
    body = enveloped(pb.SetBetRequest(table_id=table.id, bet=1).SerializeToString())
    async with post(http, stack, rpc, body, GRPC_WEB, table.token) as answer:
        trailers = await grpc_web_trailers(answer)
    assert (trailers["grpc-status"], trailers["grpc-message"]) == ("11", error["message"])
    for info in (info_of(error), info_in_trailers(trailers)):
        assert (info.reason, info.metadata["max"]) == ("BET_OUT_OF_RANGE", "100")


@pytest.mark.parametrize(
    ("rpc", "signed_in", "reason"),
    [
        ("LobbyService/CreateTable", False, "TOKEN_MISSING"),
        ("TableAdminService/CloseTable", True, "NOT_ALLOWED"),
    ],
)
async def test_a_call_needs_the_same_token_as_in_grpc(stack, http, table, rpc, signed_in, reason):
    async with post(http, stack, rpc, {}, token=table.token if signed_in else "") as answer:
        assert info_of(await answer.json()).reason == reason


async def test_no_internal_rpc_is_served_and_nor_is_the_play_stream(stack, http):
    services = internal_pb2.DESCRIPTOR.services_by_name.values()
    internal = [f"{each.name}/{method.name}" for each in services for method in each.methods]
    for rpc in (*internal, "PlayService/Play"):
        async with post(http, stack, rpc, {}) as answer:
            assert answer.status == 404, rpc


async def test_a_watch_brings_each_change_as_it_happens(stack, http, table):
    watching = watch(http, stack, "TableService/WatchTable", {"tableId": table.id}, table.token)
    async with watching as answer:
        assert (await next_json(answer))["view"]["tableId"] == table.id
        await table.set_bet(30)
        while not (update := await next_json(answer))["events"]:
            pass
        assert update["events"][0]["betSet"]["bet"] == update["view"]["bet"] == 30


async def test_a_watch_ends_at_its_deadline_or_with_its_refusal(stack, http, table):
    async def error_of(table_id, **headers):
        request, rpc = {"tableId": table_id}, "TableService/WatchTable"
        async with watch(http, stack, rpc, request, table.token, **headers) as answer:
            while (envelope := await next_envelope(answer))[0] != END_OF_CONNECT:
                pass
        return json.loads(envelope[1])["error"]

    assert (await error_of(table.id, connect_timeout_ms="50"))["code"] == "deadline_exceeded"
    assert info_of(await error_of("N0TAB1E0")).reason == "TABLE_NOT_FOUND"


@pytest.mark.parametrize(
    ("body", "content_type", "problem"),
    [
        (b"", "application/json", "must be a JSON object"),
        (b"[]", "application/json", "must be a JSON object"),
        (b'{"name": "\xff"}', "application/json", "must be a JSON object"),
        (b"[" * 100_000, "application/json", "must be a JSON object"),
        (b'{"nmae": "Lan"}', "application/json", 'no field named "nmae"'),
        (b'{"name": "\\ud800"}', "application/json", "not Unicode"),
        (b"\xff", "application/proto", "not valid protobuf"),
        (b" " * (MAX_REQUEST_BYTES + 10) + b"{}", "application/json", "too large"),
    ],
    ids=lambda value: repr(value[:20]),
)
async def test_a_bad_request_is_told_what_is_wrong(stack, http, body, content_type, problem):
    async with post(http, stack, GUEST, body, content_type) as answer:
        error = await answer.json()
    assert info_of(error).reason == "INVALID_REQUEST"
    assert problem in error["message"]


async def test_a_listed_origin_may_ask_first_and_read_a_refusal_too(stack, http):
    asking = {"Origin": LISTED_ORIGIN, "Access-Control-Request-Method": "POST"}
    async with http.options(f"{stack.url}/paigow.v1.{GUEST}", headers=asking) as answer:
        assert answer.headers["Access-Control-Allow-Origin"] == LISTED_ORIGIN
        assert "Access-Control-Allow-Credentials" not in answer.headers
    for rpc, status in ((GUEST, 400), ("LobbyService/Missing", 404)):
        async with post(http, stack, rpc, {}, origin=LISTED_ORIGIN) as answer:
            assert answer.status == status
            assert answer.headers["Access-Control-Allow-Origin"] == LISTED_ORIGIN


@pytest.mark.parametrize(
    ("origin", "content_type", "status"),
    [
        ("https://other.test", "application/json", 403),
        ("https://other.test", "text/plain", 403),
        (f"{LISTED_ORIGIN}.other.test", "application/json", 403),
        (LISTED_ORIGIN.replace("https", "http"), "application/json", 403),
        ("null", "application/json", 403),
        # A form can send these with no preflight, and an old browser with no origin.
        (None, "text/plain", 415),
        (None, "application/x-www-form-urlencoded", 415),
        (None, "application/grpc", 415),
    ],
)
async def test_any_other_page_cannot_act(stack, http, table, origin, content_type, status):
    request, headers = {"tableId": table.id, "bet": 30}, {"origin": origin} if origin else {}
    posting = post(
        http, stack, "TableService/SetBet", request, content_type, table.token, **headers
    )
    async with posting as answer:
        assert answer.status == status
        assert "Access-Control-Allow-Origin" not in answer.headers
    assert (await table.fetch()).view.bet != 30


async def test_a_listed_origin_does_not_get_the_pages_socket(stack, http):
    async with http.get(f"{stack.url}/socket", headers={"Origin": LISTED_ORIGIN}) as answer:
        assert answer.status == 403


def settings_with(web_origins):
    others = ("listen", "lobby_address", "table_address", "settlement_address")
    return GatewaySettings(web_origins=web_origins, keys_dir=".", **dict.fromkeys(others, "a:1"))


def test_origins_are_listed_as_a_browser_spells_them():
    listed = settings_with("HTTPS://App.test:443/, http://[::1]:8000,").listed_origins
    assert listed == {"https://app.test", "http://[::1]:8000"}


@pytest.mark.parametrize("entry", ["*", "null", "app.test", "https://*.test", "https://a.test/app"])
def test_an_entry_that_is_no_origin_is_named(entry):
    with pytest.raises(ValidationError, match="is not an origin such as"):
        settings_with(f"https://app.test,{entry}")
