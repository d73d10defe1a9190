"""Checks each round against what the log committed to: seed, entropy, terms, settings and stacks.

It can start anywhere in a log. What was committed to before its first event is unknown, and only
that goes unchecked.
"""

from dataclasses import dataclass, field
from hashlib import sha256

from paigow_api.log import round_reference
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.findings import Broken, Remark, Rule, Tally

_Revealed = list[tuple[str, bytes]]


@dataclass
class _Round:
    number: int
    terms: events.Terms
    seats: dict[str, int]
    deadline_ms: int
    seed_hash: bytes | None
    revealed: _Revealed | None
    shares: _Revealed
    commitments: dict[str, bytes]
    """The commitments at the deal. A later one would have been made with cards in sight."""
    settings: dict[str, tuple[list[int], int]] = field(default_factory=dict)


class CommitmentCheck:
    def __init__(self, table_id: str, tally: Tally) -> None:
        self._stacks: dict[str, int] = {}
        self._table_id = table_id
        self._tally = tally
        self._knows_the_round = False
        self._is_locked = False
        self._round: _Round | None = None
        self._next_seed: events.SeedCommitment | None = None
        self._revealed: _Revealed | None = None
        self._commitments: dict[str, bytes] = {}

    def take(self, event: Event, kind: str) -> None:
        match kind:
            case "hand_submitted":
                self._submitted(event.hand_submitted, event.at_ms)
            case "round_dealt":
                self._dealt(event.round_dealt)
            case "round_locked":
                self._locked(event.round_locked)
            case "showdown":
                self._showdown(event.showdown, for_points=bool(event.tournament_id))
            case "table_opened":
                self._start_afresh(event.table_opened.next_seed)
            case "dealer_reset":
                self._start_afresh(event.dealer_reset.next_seed)
            case "round_voided":
                if not self._is_locked:
                    self._round_numbered(event.round_voided.round)
                self._round, self._knows_the_round, self._is_locked = None, True, False
            case "clocks_restarted" if self._round:
                self._round.deadline_ms = event.clocks_restarted.deadline_ms
            case "buy_in_reserved" if not event.buy_in_reserved.top_up:
                player = event.buy_in_reserved.player_id
                self._commitments[player] = event.buy_in_reserved.entropy_commitment
                self._stacks[player] = 0
            case "players_seated":
                self._stacks = {each.player_id: 0 for each in event.players_seated.players}
                self._commitments = dict.fromkeys(self._stacks, b"")
            case "buy_in_completed" if event.buy_in_completed.player_id in self._stacks:
                self._stacks[event.buy_in_completed.player_id] += event.buy_in_completed.amount
            case "buy_in_cancelled" if not event.buy_in_cancelled.top_up:
                self._left(event.buy_in_cancelled.player_id, 0)
            case "player_stood":
                self._left(event.player_stood.player_id, event.player_stood.stack)

    def _start_afresh(self, next_seed: events.SeedCommitment) -> None:
        if self._round is not None:
            raise Broken(Rule.ALLOWED, f"round {self._round.number} was not voided first")
        if self._next_seed is not None and self._next_seed.hash == next_seed.hash:
            raise Broken(Rule.SEED, "a seed that was declared void is committed to again")
        self._next_seed, self._revealed, self._knows_the_round = next_seed, [], True
        self._commitments = dict.fromkeys(self._commitments, b"")

    def _left(self, player: str, taken: int) -> None:
        self._commitments.pop(player, None)
        if taken != (stack := self._stacks.pop(player, taken)):
            raise Broken(Rule.STACK, f"{player} leaves with {taken:,} chips, and had {stack:,}")

    def _seed_for(self, number: int) -> events.SeedCommitment | None:
        """Returns the commitment to the seed of a round that begins, if it has been seen."""
        if self._round is not None:
            raise Broken(Rule.ALLOWED, f"round {self._round.number} has had no showdown")
        if self._next_seed is not None and self._next_seed.round != number:
            raise Broken(Rule.SEED, f"no seed was committed to for round {number}")
        return self._next_seed

    def _locked(self, lock: events.RoundLocked) -> None:
        committed, revealed = self._seed_for(lock.round), _pairs(lock.entropy[:])
        if committed is not None and committed.hash != lock.seed_hash:
            raise Broken(Rule.SEED, "the lock's seed is not the one that was committed to")
        if self._revealed is not None and self._revealed != revealed:
            raise Broken(Rule.ENTROPY, "the lock's values are not those revealed since the deal")
        self._next_seed = events.SeedCommitment(round=lock.round, hash=lock.seed_hash)
        self._revealed, self._knows_the_round, self._is_locked = revealed, True, True

    def _dealt(self, dealt: events.RoundDealt) -> None:
        committed, self._is_locked = self._seed_for(dealt.round), False
        if dealt.next_seed.round != dealt.round + 1:
            raise Broken(Rule.SEED, "the deal does not commit to the next round's seed")
        if committed is not None and committed.hash == dealt.next_seed.hash:
            raise Broken(Rule.SEED, "the next round is to be dealt from this round's seed")
        self._round = _Round(
            number=dealt.round,
            terms=dealt.terms,
            seats={place.player_id: place.seat for place in dealt.players[:]},
            deadline_ms=dealt.deadline_ms,
            seed_hash=None if committed is None else committed.hash,
            revealed=self._revealed,
            shares=_pairs(dealt.cut.shares[:]),
            commitments=self._commitments.copy(),
        )
        self._next_seed, self._revealed, self._knows_the_round = dealt.next_seed, [], True

    def _round_numbered(self, number: int) -> _Round | None:
        """Returns the open round, or None if it was dealt before the first event that was seen."""
        if self._knows_the_round and (self._round is None or self._round.number != number):
            raise Broken(Rule.ALLOWED, f"round {number} is not being played")
        return self._round

    def _submitted(self, hand: events.HandSubmitted, at_ms: int) -> None:
        player, set_by, positions = hand.player_id, hand.set_by, hand.low_positions[:]
        round = self._round_numbered(hand.round)
        if len(positions) != 2 or not positions[0] < positions[1] < 7:
            raise Broken(Rule.SETTING, "the two-card hand is not two rising positions of 0 to 6")
        if set_by == events.SET_BY_PLAYER:
            self._reveal(player, hand, round.commitments.get(player) if round else None)
        elif hand.entropy or hand.entropy_commitment:
            raise Broken(Rule.ENTROPY, f"entropy is logged for {player}, who did not submit")
        if round is None:
            return
        if player not in round.seats or player in round.settings:
            raise Broken(Rule.ALLOWED, f"{player} has no hand to set")
        if set_by == events.SET_BY_TIME_LIMIT and at_ms < round.deadline_ms:
            early = f"{(round.deadline_ms - at_ms) / 1000:,g} s"
            raise Broken(Rule.TIMEOUT, f"{player} is timed out {early} before the deadline")
        round.settings[player] = (positions, set_by)

    def _reveal(self, player: str, hand: events.HandSubmitted, commitment: bytes | None) -> None:
        value = hand.entropy
        if value and commitment is not None and sha256(value).digest() != commitment:
            raise Broken(Rule.ENTROPY, f"{player} had not committed to this value before the deal")
        if value and self._revealed is not None:
            self._revealed.append((player, value))
        if commitment and not value:
            reference = round_reference(self._table_id, hand.round)
            self._tally.note(Remark.WITHHELD, f"{reference} by {player}")
        self._commitments[player] = hand.entropy_commitment

    def _showdown(self, showdown: events.Showdown, *, for_points: bool) -> None:
        hands = showdown.hands[:]
        if round := self._round_numbered(showdown.round):
            _check_against_deal(showdown, hands, round)
        self._round, self._knows_the_round = None, True
        for hand in hands:
            player, stack, chips = hand.player_id, hand.stack, hand.chips
            before = self._stacks.get(player, stack - chips)
            if stack != before + chips or (stack < 0 and not for_points):
                change = f"seat {hand.seat} had {before:,} chips and is paid {chips:+,}"
                raise Broken(Rule.STACK, f"{change}, but is left with {stack:,}")
            self._stacks[player] = stack


def _pairs(values: list[events.Entropy] | list[events.Share]) -> _Revealed:
    return [(each.player_id, each.value) for each in values]


def _check_against_deal(
    showdown: events.Showdown, hands: list[events.ShownHand], round: _Round
) -> None:
    if round.seed_hash is not None and sha256(showdown.seed).digest() != round.seed_hash:
        raise Broken(Rule.SEED, "the seed is not the one that was committed to before the deal")
    shuffled_in = _pairs(showdown.entropy[:])
    if shares := round.shares:
        if shuffled_in[-len(shares) :] != shares:
            raise Broken(Rule.ENTROPY, "the values do not end with the cut's shares, in order")
        del shuffled_in[-len(shares) :]
    if round.revealed is not None and shuffled_in != round.revealed:
        raise Broken(Rule.ENTROPY, "the values are not those revealed in the round before")
    if showdown.terms != round.terms:
        raise Broken(Rule.TERMS, "the bet or the pay table is not that of the deal")
    if [(hand.player_id, hand.seat) for hand in hands] != list(round.seats.items()):
        raise Broken(Rule.DEAL, "the players are not those who were dealt in, in that order")
    for hand in hands:
        if (submitted := round.settings.get(hand.player_id)) is None:
            raise Broken(Rule.ALLOWED, f"seat {hand.seat} has not submitted")
        if submitted != (hand.low_positions[:], hand.set_by):
            raise Broken(Rule.SETTING, f"seat {hand.seat} is not shown as it was submitted")
