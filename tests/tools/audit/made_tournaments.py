"""Tournaments played on the lobby's and the table's pure domains."""

import random

from paigow_api.log import LOG_VERSION
from paigow_api.v1 import events_pb2 as ev
from paigow_api.v1.internal_pb2 import StoredScores, StoredTournament
from paigow_api.v1.tournament_pb2 import CreateTournamentRequest
from paigow_lobby.domain.options import Options
from paigow_lobby.game_file import Game as GameFile
from paigow_lobby.tournaments.domain import course, entries, fold, terms
from paigow_rules import commitment, legal_settings
from paigow_table.domain import commands
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.state import Table
from tests.tools.audit.made_logs import START_MS, Game, table_id

SEED = b"s" * 32
TOURNAMENT_KINDS = {
    *("tournament_opened", "entrant_joined", "entrant_left", "stage_seated", "stage_scored"),
    *("tournament_ended", "players_seated"),
}


class StageTable(Game):
    """It has `Game`'s ways to cut and submit."""

    def __init__(self, number, rules, players, now_ms, cuts=False):
        self.cuts, self.cutters, self.shares, self._values = cuts, set(), {}, {}
        self.random = random.Random(number)
        self.dealer = Dealer({"dealer": b"a test's dealer key"}, "dealer")
        self.table, self.events, self.now_ms = Table(table_id(number)), [], now_ms
        self.do(commands.Open(rules, False, self.random.randbytes(16), players))
        if cuts:
            self.cutters = set(self.table.seats)
            self.commit(*self.table.seats)

    def forged(self, after_ms=700, **kind):
        return super().forged(after_ms, **{"tournament_id": self.table.tournament_id, **kind})

    def lock(self):
        """Lets the wait run out, so that the table deals or closes."""
        wait_ms = max(0, self.table.deal_after_ms() - self.now_ms)
        self.do(commands.DealItself(self.random.randbytes(16), self.cuts), wait_ms)
        return self

    def is_away(self, player):
        return self.table.seats[player].sitting_out

    def play_out(self):
        while not self.table.closed:
            if self.table.lock:
                self.cut()
            elif round := self.table.round:
                self.submit(next(p for p in round.yet_to_submit() if not self.is_away(p)))
            else:
                self.lock()
        return self

    def fumble(self, moves):
        """Random commands, with waits of any length, until the table has played its rounds."""
        pick = self.random.choice
        for _ in range(moves):
            if self.table.closed:
                break
            player, table = pick(list(self.table.seats)), self.table
            if table.lock:
                self.cut(missing=pick([(), (), [player]]))
            elif table.round and player in table.round.yet_to_submit() and pick([True, False]):
                self.submit(player, setting=pick(legal_settings(self.cards(player))))
            else:
                nonce = self.random.randbytes(16)
                common = [commands.Ready(player, table.rounds_dealt), commands.Tick()]
                common += [commands.DealItself(nonce, self.cuts), commands.SitOut(player, False)]
                rare = [commands.Stand(player), commands.Remove(player), commands.RestartClocks()]
                rare += [commands.ResetDealer(ev.VOID_CAUSE_RESTORE, "first", nonce)]
                self.do(pick(common * 4 + rare), pick([0, 200, 900, 4000] * 3 + [61_000]))
        return self

    def scores(self):
        scores = StoredScores()
        for event in self.events:
            fold.apply_at_table(scores, event)
        return scores.scores


class Tournament:
    def __init__(self, number=1, **asked):
        asked = {"max_entrants": 2, "rounds": 1, "fee": 100, "pay_table": "standard", **asked}
        self.rules = terms.rules_of(CreateTournamentRequest(**asked), Options(GameFile()))
        self.state = StoredTournament(tournament_id=table_id(number))
        self.number = number
        self.events, self.tables, self.now_ms = [], [], START_MS
        opened = ev.TournamentOpened(rules=self.rules, seed_hash=commitment(SEED))
        self.log(ev.Event(tournament_opened=opened))

    def stamped(self, event):
        event.table_id = event.tournament_id = self.state.tournament_id
        event.seq, event.at_ms, event.version = self.state.seq + 1, self.now_ms, LOG_VERSION
        return event

    def log(self, *events):
        for event in events:
            fold.apply(self.state, self.stamped(event))
            self.events.append(event)
        self.now_ms += 500
        return self

    def forged(self, **kind):
        """The tournament with one more event, which no rule has passed."""
        self.events.append(self.stamped(ev.Event(**kind)))
        return self

    def join(self, player, bot=False, request_id=b""):
        joined = ev.EntrantJoined(player_id=player, bot=bot, entropy=commitment(player.encode()))
        stamp = ev.RequestStamp(player_id=player, id_hash=request_id)
        return self.log(*entries.enter(self.state, self.now_ms, joined, stamp))

    def pay(self, player, refused=None):
        buy_in = self.state.entrants[player].buy_in
        return (
            self.log(*entries.finish_fee(self.state, player, buy_in, refused)) if buy_in else self
        )

    def enter(self, *players):
        for player in players:
            self.join(player).pay(player)
        return self

    def leave(self, player):
        return self.log(*entries.leave(self.state, ev.RequestStamp(player_id=player)))

    def seat(self, cuts=False):
        groups, first = course.next_groups(self.state, SEED), self.number + len(self.tables) + 1
        ids = [table_id(first + index) for index in range(len(groups))]
        self.log(course.seat(self.state, SEED, groups, ids))
        for number, seating in enumerate(self.state.tables, first):
            stage, players = self.state.stage, seating.players
            rules = terms.table_rules(self.state.tournament_id, self.rules, stage, len(players))
            self.tables.append(StageTable(number, rules, players, self.now_ms, cuts))
        return self

    def score(self):
        tables = self.tables[-len(self.state.tables) :]
        scores = [s for t in tables for s in t.play_out().scores()]
        self.now_ms = max(self.now_ms, *(table.now_ms for table in tables))
        return self.log(
            ev.Event(stage_scored=ev.StageScored(stage=self.state.stage, scores=scores))
        )

    def play_out(self, cuts=False):
        while self.state.tables or course.next_groups(self.state, SEED):
            (self if self.state.tables else self.seat(cuts)).score()
        return self.log(*course.finish(self.state))

    def cancel(self, cause=ev.CANCELLATION_BY_STAFF):
        return self.log(*course.cancel(self.state, cause))

    @property
    def logs(self):
        return [self.events, *(table.events for table in self.tables)]
