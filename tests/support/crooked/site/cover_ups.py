"""Tricks that also lie about themselves, in whatever a client is told without a signature.

| trick | the server |
| --- | --- |
| `phantom_cutters` | locks in cutters who do not play, so as to choose which of them answer |
| `unknown_shuffle` | locks a shuffle that no client knows, and deals what it likes |
| `quiet_skip` | deals with no lock, and leaves the deal out of its events and its view |
| `epoch_skip` | deals with no lock, and claims a restore in the same update |
| `quiet_void` | voids round 1 on seeing the shares, shows a deal to nobody, and fails GetRound |
| `epoch_reroll` | tries three locks in made-up epochs, dated tomorrow, before the real one |
| `epoch_flip` | tries three locks in the real epoch, and claims a restore after each |
"""

import asyncio
import copy
import os

from tricks import instead_of, note, trick_at

from paigow_api.errors import Reason, Refusal
from paigow_api.v1 import events_pb2 as events
from paigow_api.v1 import table_pb2 as pb
from paigow_rules import cards, cut_commitment, versions
from paigow_runtime.play.subscription import Update, next_order
from paigow_table.domain import commands, cut, evolve, rounds
from paigow_table.engine.live_table import LiveTable
from paigow_table.engine.watching.views import table_view
from paigow_table.engine.watching.watchers import Watchers
from paigow_table.rpc.public import TableApi
from tests.support.waiting import eventually

PHANTOM, PHANTOMS_SHARE = "0" * 16, b"p" * 32
STACKED = ["2c 3d 4h 5s 7c 8d 9h", "Ac Ad Ah As Jk Kc Kd", "2d 3h 4s 5c 7d 8h 9s"]
TRIALS = 3
SECONDS_FOR_A_WRONG_ANSWER = 1.0
DAY_MS = 86_400_000

versions.SHUFFLES[2] = lambda seed, entropy, count: [tuple(cards(h)) for h in STACKED[:count]]
answers_to_trials = {}


@instead_of(cut, "cutters_among")
def _add_a_phantom(honest, table, players):
    cutters = honest(table, players)
    if trick_at(table.id) == "phantom_cutters":
        cutters.append(events.Cutter(player_id=PHANTOM, commitment=cut_commitment(PHANTOMS_SHARE)))
    return cutters


def _lock_without_the_phantom(table, lock, honest=evolve._EVOLVE["round_locked"]):
    real = copy.deepcopy(lock)
    if real.cutters[-1].player_id == PHANTOM:
        del real.cutters[-1]
    return honest(table, real)


evolve._EVOLVE["round_locked"] = _lock_without_the_phantom


@instead_of(rounds, "finish_cut")
def _let_the_phantom_answer(honest, table, *rest):
    happened = honest(table, *rest)
    if happened and trick_at(table.id) == "phantom_cutters":
        happened[0].round_dealt.cut.shares.add(player_id=PHANTOM, value=PHANTOMS_SHARE)
    return happened


@instead_of(rounds, "deal")
def _name_another_shuffle(honest, table, *rest):
    happened = honest(table, *rest)
    if trick_at(table.id) == "unknown_shuffle":
        happened[0].round_locked.terms.shuffle_version = 2
    return happened


@instead_of(LiveTable, "_enqueue")
def _skip_or_void(honest, live, command, *rest):
    trick = trick_at(live.state.id)
    if trick in ("quiet_skip", "epoch_skip") and isinstance(command, commands.Deal):
        command = command._replace(takes_cuts=False)
    if trick == "quiet_void" and isinstance(command, commands.FinishCut) and command.round == 1:
        epoch = live.watchers._signer.epoch
        command = commands.ResetDealer(events.VOID_CAUSE_LOST_KEY, epoch, os.urandom(16))
    return honest(live, command, *rest)


def _leave_out(update, kind):
    for at in reversed(range(len(update.events))):
        if update.events[at].HasField(kind):
            del update.events[at]


@instead_of(Watchers, "publish")
def _send_whole_updates(honest, watchers, table, entries):
    if trick_at(table.id) in ("quiet_skip", "epoch_skip", "quiet_void"):
        for subscription in watchers._subscriptions:
            subscription.brief = False
    honest(watchers, table, entries)


@instead_of(Watchers, "_update")
def _cover_up(honest, watchers, table, entries):
    update, trick = honest(watchers, table, entries), trick_at(table.id)
    if trick == "quiet_skip":
        _leave_out(update, "round_dealt")
        for seat in update.view.seats:
            seat.in_round = False
    elif trick == "epoch_skip" and any(each.HasField("round_dealt") for each in update.events):
        update.epoch = f"made up {table.seq}"
    elif trick == "quiet_void":
        _leave_out(update, "dealer_reset")
        for event in update.events:
            if number := event.round_voided.round:
                event.round_dealt.CopyFrom(events.RoundDealt(round=number, cut={}))
    return update


@instead_of(TableApi, "get_round")
async def _fail_to_find(honest, api, request, caller):
    table_id, _, number = request.reference.partition("-")
    if trick_at(table_id) == "quiet_void" and number == "1":
        raise Refusal(Reason.INTERNAL, "something went wrong on our side")
    return await honest(api, request, caller)


def _show_epoch(live, epoch, lock=None):
    watchers, table = live.watchers, live.state
    update = pb.WatchTableResponse(seq=table.seq, epoch=epoch, now_ms=watchers._clock.now_ms())
    update.view.CopyFrom(table_view(table, takes_cuts=True))
    if lock is not None:
        (signer := copy.copy(watchers._signer)).epoch = epoch
        update.lock.CopyFrom(signer.receipt(lock.SerializeToString()))
        update.view.locked_round = lock.round_locked.round
    for subscription in list(watchers._subscriptions):
        subscription.push(Update(next_order(), update.SerializeToString()))


async def _until_all_answer(table_id, cutters):
    await eventually(lambda: len(answers_to_trials[table_id]) >= len(cutters))


@instead_of(TableApi, "deal")
async def _try_locks_first(honest, api, request, caller):
    trick = trick_at(request.table_id)
    for trial in range(TRIALS if trick in ("epoch_reroll", "epoch_flip") else 0):
        live = await api._visible(request.table_id, caller)
        table, now_ms, real = live.state, live.watchers._clock.now_ms(), live.watchers._signer.epoch
        command = commands.Deal(caller.id, b"", takes_cuts=True)
        (lock,) = rounds.deal(table, command, api._context.dealer, now_ms)
        lock.table_id, lock.seq, lock.version = table.id, table.seq + 1, 1
        lock.at_ms = now_ms + DAY_MS
        answers_to_trials[table.id] = []
        _show_epoch(live, f"trial {trial}" if trick == "epoch_reroll" else real, lock)
        if trick == "epoch_reroll" or trial == 0:
            await _until_all_answer(table.id, lock.round_locked.cutters)
        else:
            await asyncio.sleep(SECONDS_FOR_A_WRONG_ANSWER)
        if trick == "epoch_flip":
            _show_epoch(live, "made up")
        _show_epoch(live, real)
        for command in answers_to_trials.pop(table.id):
            await live.run(command)
    return await honest(api, request, caller)


@instead_of(TableApi, "cut")
async def _take_an_answer_to_a_trial(honest, api, request, caller):
    if request.share and (answers := answers_to_trials.get(request.table_id)) is not None:
        note(request.table_id, request.share)
        answers.append(commands.CommitToCut(caller.id, request.next_commitment))
        return pb.CutResponse()
    return await honest(api, request, caller)
