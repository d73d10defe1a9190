"""Checks a tournament's own log: its entries, and the draw, standings and prizes, which it redoes.

It has its own reading of the rules, apart from the lobby's. The scores are held to the tables'.
"""

from dataclasses import dataclass, field
from hashlib import sha256

from paigow_api.v1 import events_pb2 as events
from paigow_api.v1 import game_pb2 as game
from paigow_api.v1.events_pb2 import Event, Score
from paigow_rules import tournament
from paigow_rules.tournament import Record
from paigow_tools.audit.checks.tournaments.claims import claim_scores, claim_seating
from paigow_tools.audit.findings import Broken, Rule, Tally, require

MAX_ENTRANTS = 1000
TIME_TO_FILL_MS = 24 * 3600 * 1000
LATEST_START_MS = 15 * 60 * 1000


@dataclass
class _Entrant:
    bot: bool
    entropy: bytes
    buy_in: int = 0
    draw: int = 0
    left: bool = False
    score: Score = field(default_factory=Score)


def _holds(condition: object, otherwise: str) -> None:
    require(condition, otherwise, Rule.TOURNAMENT)


class TournamentCheck:
    """Each `_on_KIND` method checks an event of that kind, then applies it. No other is allowed."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._opened = Event()
        self._rules = game.TournamentRules()
        self._entrants: dict[str, _Entrant] = {}
        self._tables: list[events.Seating] = []
        self._stage = self._rounds_played = self._last_entry_ms = 0
        self._owed: tuple[str, str] | None = None
        """The kind and the player of the event that must come next."""
        self._has_ended = self._has_closed = False

    def take(self, event: Event, kind: str) -> None:
        require(not self._has_closed, "the tournament's log has closed")
        is_in_place = (kind == "tournament_opened") == (event.seq == 1)
        require(is_in_place, "a tournament opens with its first event, and only then")
        require((kind == "table_closed") == self._has_ended, "its log closes when it has ended")
        if (handle := getattr(self, f"_on_{kind}", None)) is None:
            raise Broken(Rule.ALLOWED, "a tournament's own log has no such event")
        body, owed, self._owed = getattr(event, kind), self._owed, None
        if owed or kind in ("buy_in_reserved", "player_stood"):
            is_owed = owed == (kind, getattr(body, "player_id", ""))
            _holds(is_owed, "a fee moves right after its entrant joins or leaves, and only then")
        handle(body, event)

    def _entrant(self, player: str) -> _Entrant:
        _holds(player in self._entrants, f"{player} has not entered")
        return self._entrants[player]

    def _on_tournament_opened(self, opened: events.TournamentOpened, event: Event) -> None:
        rules, percents = opened.rules, opened.rules.prize_percents[:]
        makes_sense = (
            2 <= rules.min_entrants <= rules.max_entrants <= MAX_ENTRANTS
            and 1 <= rules.rounds_per_stage <= rules.rounds
            and 2 <= rules.tables.seats <= 7
            and rules.scoring in (game.SCORING_BETS, game.SCORING_ACCURACY)
            and rules.fee >= 0
            and sum(percents) == 100
            and all(percents)
        )
        require(makes_sense, "the tournament's rules make no sense", Rule.TERMS)
        self._opened, self._rules = event, rules

    def _on_entrant_joined(self, joined: events.EntrantJoined, event: Event) -> None:
        rules, player = self._rules, joined.player_id
        _holds(not self._stage and not 0 < rules.starts_at_ms <= event.at_ms, "entries have closed")
        _holds(player and player not in self._entrants, "the player has entered already")
        _holds(len(self._entrants) < rules.max_entrants, "the tournament is full")
        _holds(not (joined.bot and rules.people_only), "the tournament is for people only")
        self._entrants[player] = _Entrant(joined.bot, joined.entropy)
        self._last_entry_ms = event.at_ms
        self._owed = ("buy_in_reserved", player) if rules.fee else None

    def _on_buy_in_reserved(self, reserved: events.BuyInReserved, event: Event) -> None:
        _holds(reserved.amount == self._rules.fee and not reserved.or_less, "that is not the fee")
        self._entrants[reserved.player_id].buy_in = event.seq

    def _end_buy_in(self, ended: events.BuyInCompleted | events.BuyInCancelled) -> None:
        entrant = self._entrant(ended.player_id)
        _holds(entrant.buy_in == ended.buy_in != 0, "the entrant has no such fee under way")
        entrant.buy_in = 0

    def _on_buy_in_completed(self, paid: events.BuyInCompleted, event: Event) -> None:
        _holds(paid.amount == self._rules.fee, "that is not the fee")
        self._end_buy_in(paid)

    def _on_buy_in_cancelled(self, cancelled: events.BuyInCancelled, event: Event) -> None:
        self._end_buy_in(cancelled)
        del self._entrants[cancelled.player_id]

    def _on_entrant_left(self, left: events.EntrantLeft, event: Event) -> None:
        entrant = self._entrant(left.player_id)
        _holds(not (entrant.left or entrant.buy_in), "the entrant has left, or has yet to pay")
        is_removed = left.cause == events.LEAVE_CAUSE_REMOVED
        _holds(
            is_removed or left.cause == events.LEAVE_CAUSE_ASKED, "no cause is given for leaving"
        )
        entrant.left = True
        if not self._stage:
            del self._entrants[left.player_id]
            self._owed = ("player_stood", left.player_id) if self._rules.fee else None
        elif is_removed:
            self._tally.counts["entrants_removed"] += 1

    def _on_player_stood(self, stood: events.PlayerStood, event: Event) -> None:
        _holds(stood.stack == self._rules.fee, "what goes back is not the fee")

    @property
    def _needed_to_start(self) -> int:
        return self._rules.min_entrants if self._rules.starts_at_ms else self._rules.max_entrants

    def _standings(self) -> list[tuple[int, Record]]:
        return tournament.standings(
            [
                Record(player, e.draw, e.score.rounds, e.score.own_hands, e.score.points, e.left)
                for player, e in self._entrants.items()
            ]
        )

    def _is_over(self) -> bool:
        staying = sum(not entrant.left for entrant in self._entrants.values())
        is_between_stages = self._stage > 0 and not self._tables
        return is_between_stages and (self._rounds_played == self._rules.rounds or staying < 2)

    def _draw(self, seed: bytes, at_ms: int) -> list[str]:
        is_due = len(self._entrants) >= self._needed_to_start and at_ms >= self._rules.starts_at_ms
        _holds(is_due, "it starts before its time, or with too few entrants")
        _holds(not any(each.buy_in for each in self._entrants.values()), "a fee is not yet paid")
        is_committed = sha256(seed).digest() == self._opened.tournament_opened.seed_hash
        require(is_committed, "the draw's seed is not the one that was committed to", Rule.SEED)
        order = tournament.draw(seed, {p: each.entropy for p, each in self._entrants.items()})
        for number, player in enumerate(order, 1):
            self._entrants[player].draw = number
        return order

    def _on_stage_seated(self, seated: events.StageSeated, event: Event) -> None:
        is_next = seated.stage == self._stage + 1 and not self._tables and not self._is_over()
        _holds(is_next, f"stage {seated.stage} is not due")
        if self._stage:
            order = [record.player_id for _, record in self._standings() if not record.left]
        else:
            order = self._draw(seated.seed, event.at_ms)
        due = [
            events.Seated(player_id=p, bot=self._entrants[p].bot, away=self._entrants[p].score.away)
            for p in order
        ]
        tables = seated.tables[:]
        by = "standing" if self._stage else "the draw"
        is_right = [t.players[:] for t in tables] == tournament.seating(
            due, self._rules.tables.seats
        )
        _holds(is_right, f"the entrants are not seated by {by}")
        self._stage, self._tables = seated.stage, tables
        for table in tables:
            rules = self._table_rules(event.table_id, len(table.players))
            claim_seating(
                self._tally, table.table_id, event, rules, self._rules.private, table.players
            )

    @property
    def _rounds_of_stage(self) -> int:
        return min(self._rules.rounds_per_stage, self._rules.rounds - self._rounds_played)

    def _table_rules(self, tournament_id: str, players: int) -> game.TableRules:
        rules = game.TableRules()
        rules.CopyFrom(self._rules.tables)
        rules.seats, stage = players, rules.tournament
        stage.tournament_id, stage.stage, stage.scoring = (
            tournament_id,
            self._stage,
            self._rules.scoring,
        )
        stage.rounds, stage.rounds_before = self._rounds_of_stage, self._rounds_played
        stage.rounds_in_all = self._rules.rounds
        return rules

    def _on_stage_scored(self, scored: events.StageScored, event: Event) -> None:
        _holds(self._tables and scored.stage == self._stage, "that stage is not being played")
        seated = [player.player_id for table in self._tables for player in table.players]
        rounds = [(score.player_id, score.rounds) for score in scored.scores]
        are_all = rounds == [(player, self._rounds_of_stage) for player in seated]
        _holds(are_all, "the scores are not for every round of everyone who was seated")
        scores = {score.player_id: score for score in scored.scores}
        for table in self._tables:
            claim_scores(
                self._tally, table.table_id, event, [scores[p.player_id] for p in table.players]
            )
        for player, score in scores.items():
            before = self._entrants[player].score
            try:
                self._entrants[player].score = Score(
                    rounds=before.rounds + score.rounds,
                    own_hands=before.own_hands + score.own_hands,
                    points=before.points + score.points,
                    away=score.away,
                )
            except ValueError:
                raise Broken(Rule.TOURNAMENT, f"no rounds give {player} such a score") from None
        self._tables, self._rounds_played = [], self._rounds_played + self._rounds_of_stage

    def _on_tournament_ended(self, ended: events.TournamentEnded, event: Event) -> None:
        fee, placed = self._rules.fee, self._standings()
        is_settled = ended.fee == fee and not any(e.buy_in for e in self._entrants.values())
        _holds(is_settled, "the fee is not the tournament's, or one is still on its way")
        paid = [(each.player_id, each.place, each.chips) for each in ended.payments]
        places = [place for place, _ in placed]
        if ended.cancelled:
            is_due = self._may_cancel(ended.cancelled, event.at_ms, places)
            _holds(is_due, "the cause that it gives for cancelling does not hold")
            is_whole = sorted(paid) == sorted((player, 0, fee) for player in self._entrants)
            _holds(is_whole, "it does not return exactly every fee")
            by_staff = self._stage > 0 and ended.cancelled == events.CANCELLATION_BY_STAFF
            self._tally.counts["tournaments_cancelled"] += 1
            self._tally.counts["tournaments_cancelled_in_play"] += by_staff
        else:
            _holds(self._is_over() and any(places), "it pays prizes before the end, or to no place")
            prizes = tournament.prizes(fee * len(placed), self._rules.prize_percents[:], places)
            due = [(r.player_id, p, chips) for (p, r), chips in zip(placed, prizes, strict=True)]
            _holds(paid == due, _first_difference(paid, due))
            self._tally.counts["tournaments"] += 1
        self._has_ended = True

    def _may_cancel(self, cause: int, at_ms: int, places: list[int]) -> bool:
        starts_at_ms, is_open = self._rules.starts_at_ms, not self._stage
        match cause:
            case events.CANCELLATION_BY_STAFF:
                return True
            case events.CANCELLATION_BY_HOST:
                return is_open
            case events.CANCELLATION_TOO_FEW_ENTRANTS:
                is_time = at_ms >= (starts_at_ms or self._opened.at_ms + TIME_TO_FILL_MS)
                return is_open and is_time and len(self._entrants) < self._needed_to_start
            case events.CANCELLATION_MISSED_START:
                return is_open and at_ms > (starts_at_ms or self._last_entry_ms) + LATEST_START_MS
        return cause == events.CANCELLATION_NOBODY_PLACED and self._is_over() and not any(places)

    def _on_table_closed(self, closed: events.TableClosed, event: Event) -> None:
        self._has_closed = True


def _first_difference(paid: list[tuple[str, int, int]], due: list[tuple[str, int, int]]) -> str:
    for logged, (player, place, chips) in zip(paid, due, strict=False):
        if logged != (player, place, chips):
            return (
                f"{logged[0]} is given place {logged[1]} and {logged[2]:,} chips, where the "
                f"standings give {player} place {place} and {chips:,}"
            )
    return "it does not list each entrant once"
