"""`paigow admin grant`."""

from typing import TYPE_CHECKING

import click

from paigow_tools.cli.admin.acting import TEXT, as_option, called, new_request_id, the_player
from paigow_tools.cli.options.access import Access, CannotRun, json_option, with_access
from paigow_tools.output.terminal import show_result

if TYPE_CHECKING:
    from paigow_api.v1.admin_pb2 import GrantChipsResponse
    from paigow_api.v1.lobby_pb2 import Player
    from paigow_tools.staff.calls import Staff


@click.command("grant")
@click.argument("player")
@click.argument("chips", type=click.IntRange(1, 10**9))
@click.option("--reason", type=TEXT, required=True, help="Why, for the record and the auditors.")
@click.option(
    "--id",
    "request_id",
    type=TEXT,
    help="Such as a ticket's number. However often it is given, it pays once.",
)
@as_option
@json_option
@with_access
def command(
    player: str, chips: int, reason: str, request_id: str | None, as_json: bool, access: Access
) -> None:
    """Put new chips in a wallet, as a ledger entry.

    \b
    Example:
      paigow admin grant Lotus 5000 --reason "Lost to an outage" --id ticket-4711
    """
    from paigow_api import Refusal
    from paigow_api.v1.admin_pb2 import GrantChipsRequest
    from paigow_api.v1.admin_pb2_grpc import SettlementAdminServiceStub

    request = GrantChipsRequest(
        chips=chips, reason=reason, request_id=request_id or new_request_id()
    )
    again = f"It may have been paid: run this again with --id {request.request_id} to pay it once"

    async def grant(operator: "Staff") -> "tuple[Player, GrantChipsResponse]":
        found = await the_player(operator, player)
        request.player_id = found.player_id
        rpc = SettlementAdminServiceStub(operator.channel).GrantChips
        try:
            return found, await operator.call(rpc, request)
        except Refusal as refusal:
            if refusal.retryable:
                raise CannotRun(f"{refusal.message}. {again}") from None
            raise

    found, granted = access.run("operator", grant)
    described = {
        "player_id": found.player_id,
        "name": found.name,
        "chips": chips,
        "id": request.request_id,
        "entry_id": granted.entry_id,
        "already_granted": granted.retried,
        "wallet": granted.balance.wallet,
    }
    done = "Had already granted" if granted.retried else "Granted"
    sentence = (
        f"{done} {chips:,} chips to {called(found)}, in entry {granted.entry_id}. "
        f"The wallet holds {granted.balance.wallet:,}."
    )
    show_result(as_json, described, sentence)
