"""`audit tables` on what today's services export."""

from pyarrow import parquet

from tests.support.command_line import paigow
from tests.support.playing import cashed_out, play_round, seated


async def test_each_table_adds_up_to_what_a_players_wallet_gained(stack, client, tmp_path):
    async with seated(client, 3) as (players, tables):
        before = [(await player.balance()).total for player in players]
        references = [await play_round(tables) for _ in range(3)]
        for table in tables:
            await table.stand()
    after = [(await cashed_out(player)).wallet for player in players]

    export = tmp_path / "table.jsonl.gz"
    for command in (
        ("export", "--data", stack.data, "--table", tables[0].id, "-o", export),
        ("tables", export, "-o", tmp_path),
    ):
        status, output = await paigow("audit", *command)
        assert status == 0, output

    rounds, hands, duels, postings = (
        parquet.read_table(tmp_path / f"{name}.parquet").to_pylist()
        for name in ("rounds", "hands", "duels", "postings")
    )
    assert [row["round_id"] for row in rounds] == references
    assert (len(hands), len(duels)) == (3 * 3, 3 * 6)
    buy_ins_and_cash_outs = [row for row in postings if row["account"] == "wallet" and row["seq"]]
    assert len(buy_ins_and_cash_outs) == 2 * 3
    for player, had, has in zip(players, before, after, strict=True):
        for rows in (hands, duels, buy_ins_and_cash_outs):
            assert sum(row["chips"] for row in rows if row["player_id"] == player.id) == has - had
