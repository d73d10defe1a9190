"""Checks that each event was allowed at a tournament's table, and scores its rounds again."""

from paigow_api.conversions import pay_table_of
from paigow_api.scores import add_round
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event, Score
from paigow_rules.tournament import BET
from paigow_tools.audit.checks.allowed_events import require_void_cause
from paigow_tools.audit.checks.tournaments.claims import claim_scores, claim_seating
from paigow_tools.audit.findings import Broken, Rule, Tally, require

_FIRST_KINDS = {1: "table_opened", 2: "players_seated"}


class TournamentTableCheck:
    """Each `_on_KIND` method checks an event of that kind, then applies it. No other is allowed."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._opened = events.TableOpened()
        self._rules = self._opened.rules
        self._scores: dict[str, Score] = {}
        self._unready: set[str] = set()
        self._unset: set[str] = set()
        self._rounds_begun = self._rounds_left = self._pause_ends_ms = 0
        self._is_playing = self._is_locked = self._is_closing = self._has_closed = False

    def take(self, event: Event, kind: str) -> None:
        require(not self._has_closed, "the table has closed")
        is_in_place = _FIRST_KINDS.get(event.seq) == (
            kind if kind in _FIRST_KINDS.values() else None
        )
        require(is_in_place, "a tournament's table opens and seats its players first, and once")
        if (handle := getattr(self, f"_on_{kind}", None)) is None:
            raise Broken(Rule.ALLOWED, "a tournament's table has no such event")
        handle(getattr(event, kind), event)

    def _score(self, player: str) -> Score:
        require(player in self._scores, f"{player} has no seat")
        return self._scores[player]

    def _on_table_opened(self, opened: events.TableOpened, event: Event) -> None:
        rules, stage = opened.rules, opened.rules.tournament
        is_named = stage.tournament_id == event.tournament_id and stage.rounds
        require(is_named, "its rules are not of a stage of its tournament", Rule.TOURNAMENT)
        require(2 <= rules.seats <= 7, "a table has 2 to 7 seats")
        is_fair = rules.min_bet == rules.max_bet == BET and not rules.hints
        require(is_fair, f"a tournament's bet is {BET}, and it has no hints", Rule.TERMS)
        try:
            pay_table_of(rules.pay_table)
        except ValueError as problem:
            raise Broken(Rule.TERMS, str(problem)) from None
        self._opened, self._rules, self._rounds_left = opened, rules, stage.rounds

    def _on_players_seated(self, seated: events.PlayersSeated, event: Event) -> None:
        players, rules = seated.players[:], self._rules
        self._scores = {p.player_id: Score(player_id=p.player_id, away=p.away) for p in players}
        require(len(players) == len(self._scores) == rules.seats, "each seat has one player")
        self._pause(event.at_ms + rules.tournament.arrival_wait_ms)
        claim_seating(self._tally, event.table_id, event, rules, self._opened.private, players)

    def _pause(self, ends_ms: int) -> None:
        self._unready = {player for player, score in self._scores.items() if not score.away}
        self._pause_ends_ms = ends_ms

    def _on_sit_out_changed(self, changed: events.SitOutChanged, event: Event) -> None:
        self._score(changed.player_id).away = changed.sitting_out
        if changed.sitting_out:
            self._unready.discard(changed.player_id)

    def _on_player_ready(self, ready: events.PlayerReady, event: Event) -> None:
        require(ready.player_id in self._unready, "the table was not waiting for this player")
        self._unready.remove(ready.player_id)

    def _on_cut_committed(self, committed: events.CutCommitted, event: Event) -> None:
        self._score(committed.player_id)

    def _on_round_locked(self, lock: events.RoundLocked, event: Event) -> None:
        self._begin(lock, event.at_ms)
        self._is_locked = True

    def _on_round_dealt(self, dealt: events.RoundDealt, event: Event) -> None:
        if not self._is_locked:
            self._begin(dealt, event.at_ms)
        in_full = dealt.deadline_ms == event.at_ms + self._rules.time_limit_ms
        require(in_full, "the deadline is not the table's time limit away", Rule.TIMEOUT)
        self._is_locked = False

    def _begin(self, round: events.RoundLocked | events.RoundDealt, at_ms: int) -> None:
        require(self._rounds_left and not self._is_closing, "the table has no more rounds to play")
        require(not round.player_id, "a tournament's table deals by itself")
        require(round.round == self._rounds_begun + 1, "a round's number is skipped or repeated")
        agreed = round.terms.bet == BET and round.terms.pay_table == self._rules.pay_table
        require(agreed, "the bet or the pay table is not the table's", Rule.TERMS)
        is_anyone_there = not all(score.away for score in self._scores.values())
        has_waited = at_ms >= self._pause_ends_ms or (is_anyone_there and not self._unready)
        require(has_waited, "the deal does not wait for the players")
        dealt_in = [(place.seat, place.player_id) for place in round.players]
        are_all = dealt_in == list(enumerate(self._scores, 1)) and not round.left_out
        require(are_all, "these are not all the players, in seat order", Rule.DEAL)
        self._is_playing, self._unset, self._unready = True, set(self._scores), set()
        self._rounds_begun += 1

    def _on_hand_submitted(self, hand: events.HandSubmitted, event: Event) -> None:
        score = self._score(hand.player_id)
        if hand.set_by not in (events.SET_BY_PLAYER, events.SET_BY_TIME_LIMIT):
            is_due = score.away and all(self._scores[player].away for player in self._unset)
            early = "the hand is set for a player who is there, or before the others have submitted"
            require(hand.set_by == events.SET_BY_AWAY and is_due, early, Rule.TIMEOUT)
        self._unset.discard(hand.player_id)

    def _on_showdown(self, showdown: events.Showdown, event: Event) -> None:
        are_all = [hand.player_id for hand in showdown.hands] == list(self._scores)
        require(are_all, "these are not all the players, in seat order", Rule.DEAL)
        try:
            add_round(self._scores, showdown, self._rules.tournament.scoring)
        except ValueError as problem:
            raise Broken(Rule.SETTING, f"it cannot be scored: {problem}") from None
        self._is_playing, self._rounds_left = False, self._rounds_left - 1
        if pause_ms := self._rules.showdown_wait_ms:
            self._pause(event.at_ms + pause_ms)
        else:
            self._pause_ends_ms = 0

    def _on_clocks_restarted(self, clocks: events.ClocksRestarted, event: Event) -> None:
        is_dealt = self._is_playing and not self._is_locked
        deadline_ms = event.at_ms + self._rules.time_limit_ms if is_dealt else 0
        in_full = (clocks.deadline_ms, clocks.offers_until_ms) == (deadline_ms, 0)
        require(in_full, "the clocks do not start again in full", Rule.TIMEOUT)

    def _on_round_voided(self, voided: events.RoundVoided, event: Event) -> None:
        require_void_cause(voided.cause)
        self._is_playing = self._is_locked = False
        self._pause_ends_ms = 0

    def _on_dealer_reset(self, reset: events.DealerReset, event: Event) -> None:
        require_void_cause(reset.cause)

    def _on_closing_began(self, began: events.ClosingBegan, event: Event) -> None:
        require(not self._is_closing, "the table is closing")
        self._is_closing = True

    def _on_table_closed(self, closed: events.TableClosed, event: Event) -> None:
        is_over = not self._is_playing and (self._is_closing or not self._rounds_left)
        require(is_over, "the table has not played its rounds")
        if not self._rounds_left:
            claim_scores(self._tally, event.table_id, event, self._scores.values())
        self._has_closed = True
