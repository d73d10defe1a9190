"""Checks the cut: who a lock asks for shares, and that its deal repeats it and has those shares.

It can start anywhere in a log, even between a lock and its deal. What it has not seen goes
unchecked. What a lock owes to the seed and to earlier reveals is in `commitments`.
"""

from hashlib import sha256

from paigow_api.log import DEFAULT_CUT_WAIT_MS, round_reference
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.findings import Broken, Remark, Rule, Tally

SHARE_BYTES = COMMITMENT_BYTES = 32
SHORT_WAIT_DIVISOR = 8
LEAST_WAIT_AFTER_RESTART_MS = 5000

_REPEATED = {
    "round": "number",
    "player_id": "dealer",
    "terms": "bet or pay table",
    "players": "line-up",
    "left_out": "list of short stacks",
}


def opens(share: bytes, commitment: bytes) -> bool:
    """Says whether this is the share that was committed to."""
    return len(share) == SHARE_BYTES and sha256(b"paigow cut v1\0" + share).digest() == commitment


def check_cutters_play(cutters: list[str], players: list[str]) -> None:
    """Any other cutter is a share that the server could put in or leave out, to choose a deck."""
    if len(set(cutters)) != len(cutters) or cutters != [p for p in players if p in cutters]:
        raise Broken(Rule.LOCK, "the cutters are not players of the round, in its order")


class CutCheck:
    def __init__(self, table_id: str, tally: Tally) -> None:
        self._table_id = table_id
        self._tally = tally
        # An empty commitment is known to be none. A player who is not here has an unknown one.
        self._commitments: dict[str, bytes] = {}
        self._knows_all_commitments = False
        self._bots: dict[str, bool] = {}
        self._full_wait_ms: int | None = None
        self._waited_for_in_vain: set[str] = set()
        self._knows_the_lock = False
        self._lock: events.RoundLocked | None = None
        self._locked_at_ms = self._restarted_at_ms = 0
        self._voided_lock = 0
        self._no_person_cut = False

    @property
    def is_locked(self) -> bool:
        return self._lock is not None

    def take(self, event: Event, kind: str) -> None:
        match kind:
            case "hand_submitted":
                self._knows_the_lock = True
            case "player_ready":
                pass  # It is common, so it is spared the comparisons below.
            case "round_locked":
                self._locked(event.round_locked, event.at_ms)
            case "round_dealt":
                self._dealt(event.round_dealt, event.at_ms)
            case "showdown":
                if self._no_person_cut:
                    self._note(Remark.UNCUT, event.showdown.round)
                self._knows_the_lock, self._no_person_cut = True, False
            case "cut_committed":
                self._commit(event.cut_committed.player_id, event.cut_committed.commitment)
            case "table_opened":
                self._full_wait_ms = event.table_opened.rules.cut_wait_ms or DEFAULT_CUT_WAIT_MS
                self._knows_all_commitments = self._knows_the_lock = True
            case "clocks_restarted" if self._lock:
                self._restarted_at_ms = event.at_ms
            case "round_voided":
                self._voided(event.round_voided.round)
            case "dealer_reset":
                self._reset(event.dealer_reset.next_seed.round)
            case "buy_in_reserved" if not event.buy_in_reserved.top_up:
                self._commitments[event.buy_in_reserved.player_id] = b""
                self._bots[event.buy_in_reserved.player_id] = event.buy_in_reserved.bot
            case "players_seated":
                self._bots = {each.player_id: each.bot for each in event.players_seated.players}
                self._commitments = dict.fromkeys(self._bots, b"")
            case "buy_in_cancelled" if not event.buy_in_cancelled.top_up:
                self._left(event.buy_in_cancelled.player_id)
            case "player_stood":
                self._left(event.player_stood.player_id)

    def _note(self, remark: Remark, round: int, suffix: str = "") -> None:
        self._tally.note(remark, round_reference(self._table_id, round) + suffix)

    def _commit(self, player: str, commitment: bytes) -> None:
        if len(commitment) != COMMITMENT_BYTES:
            raise Broken(Rule.CUT, f"the commitment of {player} is not {COMMITMENT_BYTES} bytes")
        self._commitments[player] = commitment

    def _left(self, player: str) -> None:
        self._commitments.pop(player, None)
        self._bots.pop(player, None)

    def _locked(self, lock: events.RoundLocked, at_ms: int) -> None:
        if self._lock is not None:
            raise Broken(Rule.LOCK, f"round {self._lock.round} is locked, and has not been dealt")
        cutters = {cutter.player_id: cutter for cutter in lock.cutters[:]}
        players = [place.player_id for place in lock.players[:]]
        if not cutters:
            raise Broken(Rule.LOCK, "a round is locked, and nobody is to cut it")
        check_cutters_play([cutter.player_id for cutter in lock.cutters[:]], players)
        for player in players:
            if cutter := cutters.get(player):
                self._check_cutter(player, cutter)
                self._bots[player] = cutter.bot
            elif self._commitments.get(player):
                raise Broken(Rule.LOCK, f"{player} has a commitment, and is not asked to cut")
            self._commitments[player] = b""
        self._lock, self._knows_the_lock = lock, True
        self._locked_at_ms, self._restarted_at_ms = at_ms, 0

    def _check_cutter(self, player: str, cutter: events.Cutter) -> None:
        held = cutter.commitment
        in_force = self._commitments.get(player, b"" if self._knows_all_commitments else held)
        if len(held) != COMMITMENT_BYTES or held != in_force:
            raise Broken(Rule.LOCK, f"it holds a commitment of {player} that is not in force")
        if cutter.bot != self._bots.get(player, cutter.bot):
            raise Broken(Rule.LOCK, f"{player} is called {'a bot' if cutter.bot else 'a person'}")
        if (due_ms := self._full_wait_ms) is not None:
            if player in self._waited_for_in_vain:
                due_ms //= SHORT_WAIT_DIVISOR
            if cutter.wait_ms != due_ms:
                given = f"{player} is given {cutter.wait_ms:,} ms to cut"
                raise Broken(Rule.LOCK, f"{given}, and is due {due_ms:,}")

    def _dealt(self, dealt: events.RoundDealt, at_ms: int) -> None:
        lock, has_cut = self._lock, dealt.HasField("cut")
        shares, missed = (dealt.cut.shares[:], dealt.cut.missed[:]) if has_cut else ([], [])
        self._waited_for_in_vain = set()
        if lock is not None:
            for name, what in _REPEATED.items():
                if getattr(dealt, name) != getattr(lock, name):
                    raise Broken(Rule.LOCK, f"the deal's {what} is not its lock's")
            self._check_answers(lock.cutters[:], shares, missed, at_ms)
        elif has_cut:
            if self._knows_the_lock:
                raise Broken(Rule.CUT, "the deal has a cut, and the round was not locked")
        elif any(self._commitments.get(place.player_id) for place in dealt.players[:]):
            self._note(Remark.UNLOCKED, dealt.round)
        for share in shares:
            if share.next_commitment:
                self._commit(share.player_id, share.next_commitment)
        for player in missed:
            self._note(Remark.MISSED_CUT, dealt.round, f" by {player}")
        self._no_person_cut = all(self._bots.get(share.player_id) for share in shares)
        self._lock, self._knows_the_lock = None, True

    def _check_answers(
        self,
        cutters: list[events.Cutter],
        shares: list[events.Share],
        missed: list[str],
        at_ms: int,
    ) -> None:
        answered = [cutter for cutter in cutters if cutter.player_id not in missed]
        silent = [cutter for cutter in cutters if cutter.player_id in missed]
        listed = [share.player_id for share in shares], missed
        if listed != ([each.player_id for each in answered], [each.player_id for each in silent]):
            raise Broken(Rule.CUT, "it does not list each cutter once, in the lock's order")
        for cutter, share in zip(answered, shares, strict=True):
            if not opens(share.value, cutter.commitment):
                raise Broken(Rule.CUT, f"{cutter.player_id} had not committed to this share")
        for cutter in silent:
            if (early_ms := self._end_of_wait_ms(cutter) - at_ms) > 0:
                early = f"{early_ms:,} ms before the wait for it ends"
                raise Broken(Rule.CUT, f"the share of {cutter.player_id} is given up {early}")
            if cutter.wait_ms == self._full_wait_ms:
                self._waited_for_in_vain.add(cutter.player_id)

    def _end_of_wait_ms(self, cutter: events.Cutter) -> int:
        if not self._restarted_at_ms:
            return self._locked_at_ms + cutter.wait_ms
        # A cutter's own wait is never more than the table's, so it stands in where that is unknown.
        full_wait_ms = self._full_wait_ms or cutter.wait_ms
        return self._restarted_at_ms + max(full_wait_ms, LEAST_WAIT_AFTER_RESTART_MS)

    def _voided(self, number: int) -> None:
        if self._lock is not None:
            if number != self._lock.round:
                raise Broken(Rule.ALLOWED, f"round {number} is not being played")
            self._voided_lock = number
        self._lock, self._knows_the_lock, self._no_person_cut = None, True, False

    def _reset(self, next_round: int) -> None:
        if self._lock is not None:
            raise Broken(Rule.ALLOWED, f"round {self._lock.round} was not voided first")
        voided, self._voided_lock = self._voided_lock, 0
        if voided and next_round != voided + 1:
            raise Broken(Rule.SEED, f"the next seed is not for the round after round {voided}")
        self._commitments.clear()
        self._knows_all_commitments = self._knows_the_lock = True
