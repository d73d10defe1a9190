"""The public RPCs. The Play stream calls these same handlers."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from paigow_api import refusals
from paigow_api.errors import Reason, Refusal, invalid
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.access_pb2 import ROLE_AUDITOR
from paigow_api.v1.events_pb2 import RequestStamp
from paigow_rules import HAND_SIZE, Card, card
from paigow_runtime.limits import Quota, RateLimit
from paigow_runtime.outages import as_refusal
from paigow_runtime.paging import Page
from paigow_runtime.play.subscription import Subscription
from paigow_runtime.requests import checked_entropy, fingerprint, request_id_hash
from paigow_runtime.text import tidy
from paigow_runtime.tokens import Caller
from paigow_table.cluster.cut_switch import CutSwitch
from paigow_table.cluster.maintenance import Maintenance
from paigow_table.cluster.router import Router, at_owner
from paigow_table.domain import commands
from paigow_table.domain.state import Seat, Table
from paigow_table.engine.change_limit import ChangeLimit
from paigow_table.engine.context import TableContext
from paigow_table.engine.live_table import LiveTable, Outcome, Veto
from paigow_table.engine.refusals import round_named, round_not_found, table_not_found
from paigow_table.engine.tables import Tables
from paigow_table.engine.watching.views import explained_round, own_hand, own_review
from paigow_table.rpc.recall import Recall

MAX_CHAT_LENGTH = 300
WATCHES_PER_PLAYER = 64


class TableApi:
    def __init__(
        self,
        context: TableContext,
        tables: Tables,
        router: Router,
        maintenance: Maintenance,
        cut_switch: CutSwitch,
        changes_per_minute: float,
        require_voice: Callable[[str], None],
    ) -> None:
        self._require_voice = require_voice
        self._maintenance = maintenance
        self._cut_switch = cut_switch
        self.router = router
        self.watches = Quota("watches at once", WATCHES_PER_PLAYER)
        self._context = context
        self._tables = tables
        self._recall = Recall(context.log, context.dealer)
        self._chat = RateLimit("messages", per_second=0.5, burst=6, clock=context.clock)
        self._changes = ChangeLimit(context.clock, changes_per_minute)

    async def _visible(self, table_id: str, caller: Caller) -> LiveTable:
        table = await self._tables.get(table_id)
        if caller.role == ROLE_AUDITOR or table.state.is_visible_to(caller.id):
            return table
        # This refusal is final, and an earlier owner may have admitted the caller since our load.
        with contextlib.suppress(refusals.TableClosed):
            await table.run(commands.CheckHead())
        raise table_not_found()

    async def _run(
        self, request: Any, caller: Caller, command: commands.Command, veto: Veto | None = None
    ) -> Outcome:
        stamp = _stamp(request, caller)
        return await (await self._visible(request.table_id, caller)).run(command, stamp, veto)

    async def _change(self, request: Any, caller: Caller, command: commands.Command) -> Outcome:
        """Runs a command that a player could repeat without end, and without playing a round."""
        return await self._run(request, caller, command, self._changes.veto(caller.id))

    async def _buy_in(
        self, request: Any, caller: Caller, command: commands.Command, least: int
    ) -> tuple[Table, Seat]:
        await self._visible(request.table_id, caller)
        cashier = self._context.cashier
        foreseen = await cashier.foreseen_refusal(request.table_id, caller.id, caller.bot, least)
        outcome = await self._run(request, caller, command, self._changes.veto(caller.id, foreseen))
        table = outcome.table if outcome.buy_in is None else await asyncio.shield(outcome.buy_in)
        if isinstance(table, Refusal):
            raise table
        # By the time of a retry, the player may have left again.
        return table, table.seats.get(caller.id, Seat(caller.id, 0, caller.bot))

    @at_owner
    async def submit(self, request: pb.SubmitRequest, caller: Caller) -> pb.SubmitResponse:
        command = commands.Submit(
            caller.id,
            request.round,
            _cards("low", request.low),
            _cards("high", request.high),
            checked_entropy("entropy", request.entropy),
            checked_entropy("entropy_commitment", request.entropy_commitment),
        )
        # The fingerprint is logged, and a hash of the cards would fall to guessing.
        cardless = pb.SubmitRequest(
            table_id=request.table_id, request_id=request.request_id, round=request.round
        )
        outcome = await self._run(cardless, caller, command)
        logged = await self._recall.first_event(outcome)
        if outcome.retried:
            await self._recall.require_same_setting(outcome.table, logged, command)
        else:
            self._changes.note_hand(caller.id)
        receipt = self._context.signer.receipt(logged.encoded) if request.with_receipt else None
        return pb.SubmitResponse(seq=outcome.table.seq, receipt=receipt)

    @at_owner
    async def deal(self, request: pb.DealRequest, caller: Caller) -> pb.DealResponse:
        stamp, table = _stamp(request, caller), await self._visible(request.table_id, caller)
        takes_cuts = await self._cut_switch.is_on_by_now()
        # The table refuses, and not we, so that a retry of an accepted Deal still succeeds.
        nonce = self._context.new_nonce()
        command = commands.Deal(
            caller.id, nonce, request.round, self._maintenance.is_on, takes_cuts
        )
        try:
            outcome = await table.run(command, stamp)
        except refusals.RoundInProgress:
            # Whoever loses the race to deal expects to find their cards.
            if (lock := table.state.lock) is not None:
                await table.cut.wait_for_deal(lock.number, caller.id)
            raise
        event = (await self._recall.first_event(outcome)).event
        number = event.round_locked.round or event.round_dealt.round
        await table.cut.wait_for_deal(number, caller.id)
        return pb.DealResponse(seq=table.state.seq, round=number)

    @at_owner
    async def cut(self, request: pb.CutRequest, caller: Caller) -> pb.CutResponse:
        share = commands.Share(
            checked_entropy("share", request.share),
            checked_entropy("next_commitment", request.next_commitment),
        )
        if not share.value:
            if request.round or not share.next_commitment:
                raise invalid("share", "is needed, unless there is only a next_commitment")
            commitment = await self._if_cuts_are_taken(share.next_commitment)
            outcome = await self._change(
                request, caller, commands.CommitToCut(caller.id, commitment)
            )
            return pb.CutResponse(seq=outcome.table.seq)
        table = await self._visible(request.table_id, caller)
        if not table.cut.is_for(request.round):
            # A refusal is final, and an earlier owner may have locked the round since our load.
            await table.run(commands.CheckHead())
        if (lock := table.state.lock) is not None and lock.number == request.round:
            table.take_share(lock, caller.id, share)
            await table.cut.wait_for_deal(lock.number, caller.id)
        if (caller.id, share.value) not in await self._recall.shuffled_in(
            table.state, request.round
        ):
            raise Refusal(Reason.STALE_ROUND, f"round {request.round} is not waiting for its cut")
        return pb.CutResponse(seq=table.state.seq)

    async def _if_cuts_are_taken(self, commitment: bytes) -> bytes:
        return commitment if commitment and await self._cut_switch.is_on_by_now() else b""

    @at_owner
    async def ready(self, request: pb.ReadyRequest, caller: Caller) -> pb.ReadyResponse:
        outcome = await self._run(request, caller, commands.Ready(caller.id, request.round))
        return pb.ReadyResponse(seq=outcome.table.seq)

    @at_owner
    async def set_bet(self, request: pb.SetBetRequest, caller: Caller) -> pb.SetBetResponse:
        outcome = await self._change(request, caller, commands.SetBet(caller.id, request.bet))
        return pb.SetBetResponse(seq=outcome.table.seq)

    @at_owner
    async def sit(self, request: pb.SitRequest, caller: Caller) -> pb.SitResponse:
        command = commands.Sit(
            caller.id,
            caller.bot,
            request.seat,
            request.buy_in,
            checked_entropy("entropy_commitment", request.entropy_commitment),
            await self._if_cuts_are_taken(
                checked_entropy("cut_commitment", request.cut_commitment)
            ),
        )
        table, seat = await self._buy_in(request, caller, command, request.buy_in or 1)
        return pb.SitResponse(seq=table.seq, seat=seat.number, stack=seat.stack)

    @at_owner
    async def top_up(self, request: pb.TopUpRequest, caller: Caller) -> pb.TopUpResponse:
        command = commands.TopUp(caller.id, request.amount)
        table, seat = await self._buy_in(request, caller, command, request.amount)
        return pb.TopUpResponse(seq=table.seq, stack=seat.stack)

    @at_owner
    async def stand(self, request: pb.StandRequest, caller: Caller) -> pb.StandResponse:
        outcome = await self._run(request, caller, commands.Stand(caller.id))
        return pb.StandResponse(seq=outcome.table.seq)

    @at_owner
    async def sit_out(self, request: pb.SitOutRequest, caller: Caller) -> pb.SitOutResponse:
        outcome = await self._change(
            request, caller, commands.SitOut(caller.id, request.sitting_out)
        )
        return pb.SitOutResponse(seq=outcome.table.seq)

    @at_owner
    async def join_waiting_list(
        self, request: pb.JoinWaitingListRequest, caller: Caller
    ) -> pb.JoinWaitingListResponse:
        outcome = await self._change(
            request, caller, commands.JoinWaitingList(caller.id, caller.bot)
        )
        return pb.JoinWaitingListResponse(seq=outcome.table.seq)

    @at_owner
    async def leave_waiting_list(
        self, request: pb.LeaveWaitingListRequest, caller: Caller
    ) -> pb.LeaveWaitingListResponse:
        outcome = await self._run(request, caller, commands.LeaveWaitingList(caller.id))
        return pb.LeaveWaitingListResponse(seq=outcome.table.seq)

    @at_owner
    async def say(self, request: pb.SayRequest, caller: Caller) -> pb.SayResponse:
        try:
            text = tidy(request.text, MAX_CHAT_LENGTH)
        except ValueError as problem:
            raise invalid("text", str(problem)) from None
        table = await self._visible(request.table_id, caller)
        table.state.require_open()
        self._require_voice(caller.id)
        self._chat.take(caller.id)
        table.watchers.heard_from(caller.id)
        table.watchers.say(caller.id, text)
        return pb.SayResponse()

    @at_owner
    async def get_table(self, request: pb.GetTableRequest, caller: Caller) -> pb.GetTableResponse:
        table = await self._visible(request.table_id, caller)
        table.watchers.heard_from(caller.id)
        state = table.state
        return pb.GetTableResponse(
            view=table.watchers.view(state),
            hand=own_hand(state, caller.id, self._context.dealer, with_splits=request.with_splits),
            lock=await table.watchers.lock_receipt(state),
        )

    async def subscribe(
        self, request: pb.WatchTableRequest, caller: Caller, subscription: Subscription
    ) -> None:
        """Starts a watch. A failure is not raised, but ends the subscription."""
        try:
            if owner := self.router.other_owner(request.table_id, caller):
                self.router.forwarder.watch(owner, request, caller, subscription)
            else:
                table = await self._visible(request.table_id, caller)
                if request.after_seq > table.state.seq and not table.state.closed:
                    # The last owner may have committed once more after we loaded the table.
                    await table.run(commands.CheckHead())
                    table = await self._visible(request.table_id, caller)
                await table.watchers.join(subscription, request.after_seq)
        except Exception as error:
            subscription.end(as_refusal(error))

    async def watch_table(
        self, request: pb.WatchTableRequest, caller: Caller
    ) -> AsyncIterator[bytes]:
        woken = asyncio.Event()
        subscription = Subscription(caller.id, request, woken.set)
        with self.watches.held(watch_quota_key(subscription)), contextlib.ExitStack() as cleanup:
            cleanup.callback(subscription.end)
            await self.subscribe(request, caller, subscription)
            while not subscription.finished:
                await woken.wait()
                woken.clear()
                for update in subscription.take():
                    yield update.encoded
        if subscription.failure is not None:
            raise subscription.failure

    @at_owner
    async def list_rounds(
        self, request: pb.ListRoundsRequest, caller: Caller
    ) -> pb.ListRoundsResponse:
        page = Page(request)
        await self._visible(request.table_id, caller)
        # To look one round further could take a read of the archive, which may be down.
        found = await self._context.log.showdowns(request.table_id, page.before, page.size)
        rounds = [explained_round(logged, self._context.signer) for logged in found]
        token = str(rounds[-1].number) if len(rounds) == page.size and rounds[-1].number > 1 else ""
        return pb.ListRoundsResponse(rounds=rounds, next_page_token=token)

    async def get_round(self, request: pb.GetRoundRequest, caller: Caller) -> pb.GetRoundResponse:
        table_id, number = round_named(request.reference)
        one = pb.ListRoundsRequest(table_id=table_id, page_size=1, page_token=str(number + 1))
        for round in (await self.list_rounds(one, caller)).rounds:
            if round.number == number:
                return pb.GetRoundResponse(
                    round=round, review=own_review(round.showdown, caller.id)
                )
        raise round_not_found(number)

    async def get_maintenance(
        self, request: pb.GetMaintenanceRequest, caller: Caller
    ) -> pb.GetMaintenanceResponse:
        return pb.GetMaintenanceResponse(on=self._maintenance.is_on)

    async def list_receipt_keys(
        self, request: pb.ListReceiptKeysRequest, caller: Caller
    ) -> pb.ListReceiptKeysResponse:
        return pb.ListReceiptKeysResponse(keys=self._context.signer.public_keys())


def watch_quota_key(subscription: Subscription) -> str:
    """Counts passive watches apart, since a client opens them unasked."""
    return f"{subscription.player} passive" if subscription.passive else subscription.player


def _stamp(request: Any, caller: Caller) -> RequestStamp:
    stamp = RequestStamp(player_id=caller.id)
    if request.request_id:
        stamp.id_hash = request_id_hash(request.request_id)
        stamp.fingerprint = fingerprint(request)
    return stamp


def _cards(field: str, names: Sequence[str]) -> tuple[Card, ...]:
    if len(names) > HAND_SIZE:
        raise invalid(field, "has too many cards")
    try:
        return tuple(map(card, names[:]))
    except ValueError as problem:
        raise invalid(field, f"is wrong: {problem}") from None
