"""A player who holds a lock open until the test has them cut."""

from paigow_api.v1.play_pb2 import Command
from paigow_api.v1.table_pb2 import CutRequest, SitRequest
from paigow_rules import cut_commitment

SHARE = b"s" * 32


async def sit_by_hand(client, table_id, name="By hand"):
    """Seats a player whose client commits to SHARE, and cuts only when the test says so."""
    player = await client.guest(name)
    await player.play(
        Command(sit=SitRequest(table_id=table_id, cut_commitment=cut_commitment(SHARE)))
    )
    return player


def cut_by_hand(player, table_id, round=1):
    return player.play(Command(cut=CutRequest(table_id=table_id, round=round, share=SHARE)))
