"""A table's watchers. Each update is encoded once, and only a player's cards are added to it."""

import asyncio
import contextlib
from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence
from functools import partial

from paigow_api.errors import Refusal
from paigow_api.v1.events_pb2 import Receipt, Showdown
from paigow_api.v1.table_pb2 import ChatLine, TableView, WatchTableResponse
from paigow_runtime.play.subscription import Subscription, Update, next_order
from paigow_runtime.rpc import HEARTBEAT_SECONDS
from paigow_table.domain.state import PlayerId, Table
from paigow_table.engine.chain import Logged
from paigow_table.engine.context import TableContext
from paigow_table.engine.idle_seats import IdleSeats
from paigow_table.engine.storage import MAX_READ
from paigow_table.engine.watching.facts import Facts, facts_of, fill_changes, fill_view
from paigow_table.engine.watching.private_hands import PrivateHands
from paigow_table.engine.watching.views import explained_round, own_review, redact

CHAT_LINES_KEPT = 50
# These are two rounds, so that a crowd whose gateway was restarted resumes without the database.
EVENTS_KEPT = 32
TIMER_SLACK_SECONDS = 0.01
# Tables beat in step, and so share messages. Alone, heartbeats would be most of a gateway's.
BEAT_STEP_SECONDS = 0.25


class Watchers:
    def __init__(self, table: Table, context: TableContext, idle_seats: IdleSeats) -> None:
        self._table = table
        self._shown: Facts | None = None
        """The view that every brief watch has, and that the next changes are from."""
        self._idle_seats = idle_seats
        self._log = context.log
        self._clock = context.clock
        self._signer = context.signer
        self._takes_cuts = context.takes_cuts
        self._hands = PrivateHands(context.dealer)
        # A set's order would depend on memory addresses, and a simulation could not repeat it.
        self._subscriptions: dict[Subscription, None] = {}
        self._watches: Counter[PlayerId] = Counter()
        self._heard_at: dict[PlayerId, float] = {}
        self._silences_began_at = self._clock.monotonic()
        self._chat: deque[ChatLine] = deque(maxlen=CHAT_LINES_KEPT)
        self._last_events: deque[bytes] = deque(maxlen=EVENTS_KEPT)
        self._heartbeat: asyncio.TimerHandle | None = None
        self._last_sent_at = 0.0

    @property
    def count(self) -> int:
        return len(self._subscriptions)

    async def join(self, subscription: Subscription, after_seq: int) -> None:
        if subscription.ended:
            return
        # Join before reading the log, so that nothing falls between the past and the live.
        table, order, chat = self._table, next_order(), list(self._chat)
        self._subscriptions[subscription] = None
        if subscription.brief and self._shown is None:
            self._shown = self._facts(table)
        shown = self._shown
        if not subscription.passive:
            self._watches[subscription.player] += 1
        subscription.on_end = lambda: self._leave(subscription)
        if self._heartbeat is None:
            self._last_sent_at = self._clock.monotonic()
            self._beat()
        first = await self._first_update(table, after_seq)
        first.epoch = self._signer.epoch
        if subscription.brief and shown is not None:
            # Some of a view comes from no event, and may have changed while the log was read.
            first.view.Clear()
            fill_view(first.view, table, shown)
            if first.rounds and (own := own_review(first.rounds[-1].showdown, subscription.player)):
                first.review.CopyFrom(own)
        if not first.HasField("lock") and (lock := await self.lock_receipt(table)):
            first.lock.CopyFrom(lock)
        first.chat.extend(chat)
        cards = self._hands.encoded(
            table, subscription.player, with_splits=subscription.with_splits
        )
        subscription.start(Update(order, first.SerializeToString() + cards))
        if table.closed:
            subscription.end()

    async def _first_update(self, table: Table, after_seq: int) -> WatchTableResponse:
        missed = table.seq - after_seq
        if after_seq and 0 <= missed <= MAX_READ:
            # If those events are in an archive that is down, the table as it is will do.
            with contextlib.suppress(Refusal):
                stored = await self._read(after_seq, missed)
                return self._update(table, [Logged.decode(encoded) for encoded in stored])
        update = self._update(table, [])
        update.snapshot = True
        if finished := table.rounds_dealt - (table.round is not None):
            last = await self._log.showdowns(table.id, finished + 1, 1)
            update.rounds.extend(explained_round(logged, self._signer) for logged in last)
        return update

    async def lock_receipt(self, table: Table) -> Receipt | None:
        if table.lock is None:
            return None
        (encoded,) = await self._read(table.lock.seq - 1, 1)
        return self._signer.receipt(encoded)

    async def _read(self, after_seq: int, count: int) -> list[bytes]:
        first = len(self._last_events) - (self._table.seq - after_seq)
        if first >= 0 and after_seq + count <= self._table.seq:
            return list(self._last_events)[first : first + count]
        return await self._log.read(self._table.id, after_seq, count)

    def _leave(self, subscription: Subscription) -> None:
        del self._subscriptions[subscription]
        if subscription.passive:
            return
        self._watches[subscription.player] -= 1
        if not self._watches[subscription.player]:
            del self._watches[subscription.player]
        self.heard_from(subscription.player)

    def publish(self, table: Table, entries: Sequence[Logged]) -> None:
        """Tells every watcher of events, which must already be committed."""
        before, self._table = self._table, table
        self._last_events.extend([logged.encoded for logged in entries])
        shown, self._shown = self._shown, None
        if not self._subscriptions:
            return
        self._last_sent_at = self._clock.monotonic()
        changed = _whose_hands_changed(before, table)
        if whole := [each for each in self._subscriptions if not each.brief]:
            update = self._update(table, entries)
            self._push(whole, update, changed, partial(self._whole_hand, table))
        if shown is not None and (brief := [each for each in self._subscriptions if each.brief]):
            self._shown = self._facts(table)
            update = WatchTableResponse(seq=table.seq, now_ms=self._clock.now_ms())
            fill_changes(update.view_changes, shown, self._shown)
            self._add_events(update, table, entries, brief=True)
            showdown = _last_showdown(entries) if update.rounds else None
            if showdown is not None:
                changed = {*changed, *(hand.player_id for hand in showdown.hands)}
            self._push(brief, update, changed, partial(self._brief_own, before, table, showdown))

    def _push(
        self,
        subscriptions: Sequence[Subscription],
        update: WatchTableResponse,
        with_own_part: Collection[PlayerId],
        own_part: Callable[[Subscription], bytes],
    ) -> None:
        shared = Update(next_order(), update.SerializeToString())
        for subscription in subscriptions:
            if subscription.player in with_own_part:
                # Encoded messages merge when they are joined.
                subscription.push(Update(next_order(), shared.encoded + own_part(subscription)))
            else:
                subscription.push(shared)

    def _whole_hand(self, table: Table, watch: Subscription) -> bytes:
        return self._hands.encoded(table, watch.player, with_splits=watch.with_splits)

    def _brief_own(
        self, before: Table, table: Table, showdown: Showdown | None, watch: Subscription
    ) -> bytes:
        with_splits = watch.with_splits and _is_newly_dealt(before, table)
        hand = self._hands.encoded(table, watch.player, with_splits=with_splits, brief=True)
        if showdown is None:
            return hand
        review = own_review(showdown, watch.player)
        return hand + WatchTableResponse(review=review).SerializeToString()

    def _facts(self, table: Table) -> Facts:
        return facts_of(table, self._takes_cuts(), self._idle_seats.until_ms)

    def view(self, table: Table) -> TableView:
        fill_view(view := TableView(), table, self._facts(table))
        return view

    def _update(self, table: Table, entries: Sequence[Logged]) -> WatchTableResponse:
        update = WatchTableResponse(seq=table.seq, now_ms=self._clock.now_ms())
        fill_view(update.view, table, self._facts(table))
        self._add_events(update, table, entries, brief=False)
        return update

    def _add_events(
        self, update: WatchTableResponse, table: Table, entries: Sequence[Logged], *, brief: bool
    ) -> None:
        add_event = update.events.add
        for logged in entries:
            shown = add_event()
            shown.MergeFromString(logged.encoded)
            redact(shown)
            if shown.HasField("showdown"):
                update.rounds.append(explained_round(logged, self._signer, brief=brief))
                if brief:
                    shown.showdown.Clear()
            elif table.lock is not None and table.lock.seq == shown.seq:
                update.lock.CopyFrom(self._signer.receipt(logged.encoded))
                if brief:
                    shown.round_locked.Clear()

    def say(self, player: PlayerId, text: str) -> None:
        self._chat.append(line := ChatLine(player_id=player, text=text, at_ms=self._clock.now_ms()))
        self._broadcast([line])

    def _broadcast(self, chat: list[ChatLine]) -> None:
        message = WatchTableResponse(seq=self._table.seq, now_ms=self._clock.now_ms(), chat=chat)
        update, self._last_sent_at = (
            Update(next_order(), message.SerializeToString()),
            self._clock.monotonic(),
        )
        for subscription in list(self._subscriptions):
            subscription.push(update)

    def _beat(self) -> None:
        """Sends a heartbeat if nothing else has been sent for that long."""
        self._heartbeat = None
        if self._subscriptions:
            if self._seconds_until_beat() <= TIMER_SLACK_SECONDS:
                self._broadcast([])
            loop = asyncio.get_running_loop()
            self._heartbeat = loop.call_later(self._seconds_until_beat(), self._beat)

    def _seconds_until_beat(self) -> float:
        due = self._last_sent_at + HEARTBEAT_SECONDS + TIMER_SLACK_SECONDS
        return due - due % BEAT_STEP_SECONDS - self._clock.monotonic()

    def dismiss(self, failure: Refusal | None) -> None:
        for subscription in list(self._subscriptions):
            subscription.end(failure)

    def heard_from(self, player: PlayerId) -> None:
        if player in self._table.seats or player in self._table.waiting:
            self._heard_at[player] = self._clock.monotonic()

    def restart_silences(self) -> None:
        self._silences_began_at = self._clock.monotonic()

    def silences_ms(self) -> dict[PlayerId, int]:
        """Gives how long each seated or waiting player has been silent. One who watches is not."""
        now = self._clock.monotonic()
        self._heard_at = {
            player: now
            if player in self._watches
            else max(self._heard_at.get(player, 0), self._silences_began_at)
            for player in (*self._table.seats, *self._table.waiting)
        }
        return {player: round((now - at) * 1000) for player, at in self._heard_at.items()}


def _is_newly_dealt(before: Table, after: Table) -> bool:
    return before.round is None or after.round is None or before.round.number != after.round.number


def _whose_hands_changed(before: Table, after: Table) -> Collection[PlayerId]:
    if after.round is None:
        return ()
    if before.round is None or _is_newly_dealt(before, after):
        return after.round.players
    return after.round.submissions.keys() - before.round.submissions.keys()


def _last_showdown(entries: Sequence[Logged]) -> Showdown:
    return next(event.showdown for event, _ in reversed(entries) if event.HasField("showdown"))
