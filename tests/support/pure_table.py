"""A table with no server: commands go straight to the pure domain, at a clock that tests move."""

from paigow_api.v1.lobby_pb2 import CreateTableRequest
from paigow_lobby.domain.options import Options
from paigow_lobby.game_file import Game
from paigow_rules import house_way
from paigow_table.domain import commands
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.decide import step
from paigow_table.domain.state import Table
from paigow_table.engine.chain import Head, Logged

DEALER = Dealer({"test": b"k" * 32}, "test")


def kinds(events):
    return [event.WhichOneof("kind") for event in events]


class PureTable:
    def __init__(self, table_id="TAB1E000", now=1_800_000_000_000, **options):
        self.state = Table(table_id)
        self.now = now
        self.log = []
        rules = Options(Game()).rules(CreateTableRequest(**options))
        self.do(commands.Open(rules, options.get("private", False), b"first"))

    def do(self, command):
        self.state, events = step(self.state, command, DEALER, self.now)
        for event in events:
            self.log.append(Logged.chain(event, self.log[-1].head if self.log else Head()))
        return events

    def wait(self, seconds, absent=(), idle=()):
        self.now += round(seconds * 1000)
        return self.do(commands.Tick(frozenset(absent), frozenset(idle)))

    def sit(self, player, seat=0, chips=0, **more):
        reserved, *_ = self.do(commands.Sit(player, seat=seat, buy_in=chips, **more))
        return self.do(commands.FinishBuyIn(player, reserved.seq, reserved.buy_in_reserved.amount))

    def seat(self, *players, **more):
        for player in players:
            self.sit(player, **more)
        return self

    def deal(self, player):
        return self.do(commands.Deal(player, nonce=str(self.state.seq).encode()))[0].round_dealt

    def cards(self, player):
        return DEALER.hands(self.state.id, self.state.round)[player]

    def submit(self, player, **more):
        low = house_way(self.cards(player)).low
        return self.do(commands.Submit(player, self.state.round.number, low, **more))

    def finish(self):
        """Submits for everyone who has not, and returns the showdown."""
        events = [e for player in self.state.round.yet_to_submit() for e in self.submit(player)]
        return next(event.showdown for event in events if event.HasField("showdown"))

    def play(self, player):
        self.deal(player)
        return self.finish()

    def seat_numbers(self):
        return {player: seat.number for player, seat in self.state.seats.items()}
