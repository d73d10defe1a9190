"""From the table's brief updates, the page rebuilds just what whole ones would have said."""

import base64
import contextlib
import json
import random
from types import SimpleNamespace

from paigow_api import Refusal
from paigow_api.v1 import table_pb2 as pb
from paigow_api.v1.events_pb2 import VOID_CAUSE_LOST_KEY
from paigow_gateway.web.frames import message_json
from paigow_rules import cut_commitment, house_way
from paigow_runtime.clock import Clock
from paigow_runtime.keys import Keyring
from paigow_runtime.play.subscription import Subscription
from paigow_table.domain import commands
from paigow_table.engine.idle_seats import IdleSeats
from paigow_table.engine.receipts import ReceiptSigner
from paigow_table.engine.watching.views import own_review
from paigow_table.engine.watching.watchers import Watchers
from tests.support.pure_table import DEALER, PureTable

PLAYERS = ["ann", "bob", "cat", "dan", "bot"]
SHARE = b"s" * 32

REBUILD = """async ({ BriefWatch }, watches) => {
    const { decode } = (await import("/main.js"))["net/protobuf.js"];
    const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    return JSON.stringify(JSON.parse(watches).map((updates) => {
        const watch = new BriefWatch();
        return updates.map((update) => watch.whole(decode("WatchTableResponse", bytes(update))));
    }));
}"""


def any_command(table, chance):
    state, player = table.state, chance.choice(PLAYERS)
    seat, round = state.seats.get(player), state.round
    if seat and seat.buy_in:
        return commands.FinishBuyIn(player, seat.buy_in.id, seat.buy_in.amount)
    if state.lock and chance.random() < 0.7:
        shares = dict.fromkeys(state.lock.cutters, commands.Share(SHARE, cut_commitment(SHARE)))
        return commands.FinishCut(state.lock.number, shares, chance.randbytes(4))
    if round and player in round.yet_to_submit() and chance.random() < 0.9:
        return commands.Submit(player, round.number, house_way(table.cards(player)).low)
    sit = commands.Sit(player, player == "bot", 0, chance.choice([0, 0, 40]))
    often = [
        sit._replace(cut_commitment=cut_commitment(SHARE)),
        commands.Deal(player, chance.randbytes(4), takes_cuts=chance.random() < 0.7),
        commands.Ready(player, state.rounds_dealt),
        commands.SitOut(player, False),
        commands.Tick(),
    ]
    seldom = [
        commands.Stand(player),
        commands.SitOut(player, True),
        commands.TopUp(player, 500),
        commands.SetBet(player, chance.choice([10, 20])),
        commands.JoinWaitingList(player, player == "bot"),
        commands.LeaveWaitingList(player),
        commands.ResetDealer(VOID_CAUSE_LOST_KEY, "epoch", chance.randbytes(4)),
    ]
    return chance.choice(often if chance.random() < 0.8 else seldom)


async def watch_a_game(seed):
    """Returns pairs of watches, one whole and one brief, each pair begun at some moment."""
    chance, table, pairs = random.Random(seed), PureTable(seats=3 + seed), []

    async def read(_, after, count):
        return [logged.encoded for logged in table.log[after : after + count]]

    context = SimpleNamespace(
        log=SimpleNamespace(read=read),
        clock=Clock(now_ms=lambda: table.now),
        signer=ReceiptSigner(Keyring("key", {"key": b"r" * 32}), "epoch"),
        takes_cuts=lambda: table.state.seq % 50 < 40,
        dealer=DEALER,
    )
    watchers = Watchers(table.state, context, idle := IdleSeats(table.state, context.clock))
    for step in range(240):
        if step % 90 == 0:
            player = chance.choice(PLAYERS)
            requests = [pb.WatchTableRequest(brief=b) for b in (False, True)]
            pairs.append([Subscription(player, request, lambda: None) for request in requests])
            for watch in pairs[-1]:
                await watchers.join(watch, max(1, table.state.seq - 3))
        logged = len(table.log)
        for _ in range(chance.choice([1, 1, 2, 9])):
            table.now += chance.choice([100, 3000])
            with contextlib.suppress(Refusal):
                table.do(commands.Close() if step == 225 else any_command(table, chance))
        idle.follow(table.state)
        watchers.publish(table.state, table.log[logged:])
    watchers.dismiss(None)
    return pairs


def without_descriptions(fields):
    return {name: value for name, value in fields.items() if name != "description"}


def as_the_page_should_have_it(player, encoded):
    update = pb.WatchTableResponse.FromString(encoded)
    if update.rounds and (own := own_review(update.rounds[-1].showdown, player)):
        update.review.CopyFrom(own)
    return json.loads(message_json(update), object_hook=without_descriptions)


async def test_the_page_rebuilds_whole_updates_from_brief_ones(browse):
    tab, changed = await browse(), set()
    for seed in range(2):
        pairs = await watch_a_game(seed)
        briefs = [[update.encoded for update in brief.take()] for _, brief in pairs]
        texts = [[base64.b64encode(update).decode() for update in watch] for watch in briefs]
        answer = await tab.run("net/brief.js", REBUILD, json.dumps(texts))
        rebuilt = json.loads(answer, object_hook=without_descriptions)
        for (whole, _), updates in zip(pairs, rebuilt, strict=True):
            for sent, update in zip(whole.take(), updates, strict=True):
                assert update == as_the_page_should_have_it(whole.player, sent.encoded)
        for update in map(pb.WatchTableResponse.FromString, briefs[0][1:]):
            assert not update.HasField("view")
            for part in (update, update.view_changes, *update.view_changes.seats):
                changed |= {field.full_name for field, _ in part.ListFields()}
    fields = [*pb.ViewChanges.DESCRIPTOR.fields, *pb.SeatChanges.DESCRIPTOR.fields]
    fields += map(pb.WatchTableResponse.DESCRIPTOR.fields_by_name.get, ["review", "lock", "hand"])
    assert not {field.full_name for field in fields} - changed


def test_whatever_can_change_in_a_view_has_a_place_among_the_changes():
    def names(message):
        return set(message.DESCRIPTOR.fields_by_name)

    fixed = {"table_id", "seq", "rules", "private", "default_buy_in"}
    assert names(pb.ViewChanges) == names(pb.TableView) - fixed
    assert names(pb.SeatChanges) == names(pb.SeatView)
