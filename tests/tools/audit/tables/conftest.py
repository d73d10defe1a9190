from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from paigow_rules import SPECIAL_CATEGORIES, STANDARD, PayTable, legal_settings
from paigow_table.domain import commands
from paigow_tools.audit.tables import conversion, writers
from paigow_tools.cli import main
from tests.tools.audit.made_logs import ANN, BEN, CAT, DAN, Game, export_lines

# Its amounts leave part of a chip at the bets that are played.
UNEVEN = PayTable("uneven", dict.fromkeys(SPECIAL_CATEGORIES, (233, 155, 67)))
DAY_MS = 86_400_000


def careless(game, rounds):
    """Ben sets his cards at random, and the others by the house way."""
    for _ in range(rounds):
        game.deal()
        game.submit(BEN, setting=game.random.choice(legal_settings(game.cards(BEN))))
        game.finish_round()
        for player in sorted(game.table.unready):
            game.do(commands.Ready(player, game.table.rounds_dealt))
    return game


def club_logs():
    """Saturday has a bot, a time limit and a cash-out. Sunday has an open round at its end."""
    saturday = careless(Game(1).sit(ANN, BEN, CAT, chips=5000).sit(DAN, chips=4000, bot=True), 25)
    saturday.deal()
    saturday.time_out()
    saturday.do(commands.Stand(CAT))
    sunday = Game(2, private=True, pay_table=UNEVEN, cuts=True, min_bet=35)
    sunday.now_ms += DAY_MS
    careless(sunday.sit(ANN, BEN, chips=9000), 15).deal(missing=[ANN])
    sunday.finish_round().do(commands.Tick(), after_ms=60_000)
    plain = careless(Game(3, pay_table=STANDARD).sit(BEN, CAT, chips=3000), 10)
    plain.deal()
    return [saturday.events, sunday.events, plain.events]


@pytest.fixture(scope="session")
def club(tmp_path_factory):
    """A club's export, with its tables in both formats in `club` under `home`."""
    home, logs = tmp_path_factory.mktemp("club"), club_logs()
    lines = list(export_lines(logs))
    export = home / "club.jsonl"
    export.write_text("\n".join(lines))
    with pytest.MonkeyPatch.context() as patch:
        # Parts then end in the middle of a table, and some hold two pay tables.
        patch.setattr(conversion, "FACTS_AT_ONCE", 37)
        patch.setattr(writers, "ROWS_IN_A_GROUP", 100)
        for file_format in ("parquet", "csv"):
            arguments = ["tables", str(export), "-o", str(home / "club"), "--format", file_format]
            result = CliRunner().invoke(main, ["audit", *arguments], catch_exceptions=False)
            assert result.exit_code == 0, result.output
    return SimpleNamespace(home=home, logs=logs, lines=lines, export=export, tables=home / "club")
