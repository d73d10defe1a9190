"""`paigow admin grant`."""

import click

from paigow_tools.cli.options.access import Access, json_option, with_access
from paigow_tools.cli.options.act_record import TEXT, as_option
from paigow_tools.output.terminal import show_result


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
    from paigow_tools.admin.grants import grant_chips
    from paigow_tools.staff.players import name_and_id

    found, paid_under, granted = access.run(
        "operator", lambda staff: grant_chips(staff, player, chips, reason, request_id)
    )
    described = {
        "player_id": found.player_id,
        "name": found.name,
        "chips": chips,
        "id": paid_under,
        "entry_id": granted.entry_id,
        "already_granted": granted.retried,
        "wallet": granted.balance.wallet,
    }
    done = "Had already granted" if granted.retried else "Granted"
    sentence = (
        f"{done} {chips:,} chips to {name_and_id(found)}, in entry {granted.entry_id}. "
        f"The wallet holds {granted.balance.wallet:,}."
    )
    show_result(as_json, described, sentence)
