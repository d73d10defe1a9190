"""Orders of events that a running stack cannot be made to give on cue, fed to the page by hand."""

import base64

from paigow_api.log import receipt_payload
from paigow_api.v1.events_pb2 import Event
from paigow_runtime.keys import load_keyring

# Each step is an update, "tab" for a new watch, "old tab" for one that began before all others,
# "dismiss" for all reports, or "forget" to undo what localStorage has learnt.
FOLLOW = """async ({ TableCut }, steps) => {
    const { dismiss, reportsKept } = (await import("/main.js"))["cut/reports.js"];
    const before = { ...localStorage };
    const newCut = () => new TableCut(() => true);
    let [cut, isFirst, askedAtMs, shares] = [newCut(), true, 0, 0];
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) {
        if (frame.includes('"share"')) shares++;
        else send.call(this, frame);
    };
    for (const step of steps) {
        if (step === "tab") [cut, isFirst, askedAtMs] = [newCut(), true, Date.now()];
        else if (step === "old tab") [cut, isFirst, askedAtMs] = [newCut(), true, 0];
        else if (step === "dismiss") for (const kept of reportsKept()) dismiss(...kept);
        else if (step === "forget") {
            localStorage.clear();
            Object.assign(localStorage, before);
        } else {
            await cut.receive(step, isFirst, askedAtMs);
            isFirst = false;
        }
    }
    WebSocket.prototype.send = send;
    const { tableId } = steps.at(-1).view;
    const reports = reportsKept().filter(
        ([, { reference, isDismissed }]) => reference.startsWith(tableId) && !isDismissed,
    );
    return [shares, ...reports.map(([, { says }]) => says.split(".").at(-1))];
}"""


class Stage:
    """Makes the updates of a table at which round 4 is over, and the next lock is event 10."""

    def __init__(self, keys, table_id, player_id, commitments):
        self._keys, self._table_id = keys, table_id
        self._player_id, self._commitments = player_id, commitments

    def update(self, *, seq=11, round=4, locked=0, epoch="old", now=2000, events=None):
        view = {"tableId": self._table_id, "seq": seq, "round": round, "lockedRound": locked}
        view |= {"phase": "PHASE_BETWEEN_ROUNDS", "seats": []}
        update = {"view": view, "epoch": epoch, "nowMs": now, "snapshot": events is None}
        return update | {"events": events or [], "rounds": []}

    def hand(self, cards, *, takes_cuts=True, round=5, **update):
        update = self.update(round=round, **update)
        update["view"] |= {"phase": "PHASE_SETTING", "takesCuts": takes_cuts}
        return update | {"hand": {"round": round, "cards": cards.split()}}

    def lock(self, share=0, *, number=5, bet=10, epoch="old", table_id="", key_id="", **update):
        event = Event(table_id=table_id or self._table_id, seq=10, at_ms=1000)
        event.round_locked.round, event.round_locked.terms.bet = number, bet
        event.round_locked.terms.rules_version = event.round_locked.terms.shuffle_version = 1
        for player in [self._player_id, *update.pop("players", [])]:
            event.round_locked.players.add(player_id=player)
        commitment = base64.b64decode(self._commitments[share])
        event.round_locked.cutters.add(player_id=self._player_id, commitment=commitment)
        for cutter in update.pop("cutters", []):
            event.round_locked.cutters.add(player_id=cutter)
        encoded = event.SerializeToString()
        signature = self._keys.signer().sign(receipt_payload(epoch, encoded))
        receipt = {
            "event": base64.b64encode(encoded).decode(),
            "epoch": epoch,
            "keyId": key_id or self._keys.current_id,
            "signature": base64.b64encode(signature).decode(),
        }
        update = {"seq": 10, "locked": number, "epoch": update.pop("watch", epoch), **update}
        return self.update(**update) | {"lock": receipt}


VOIDED = [{"roundVoided": {"round": 5}}]
# Each gives the steps, and then how many shares the page sends and what it reports.
STORIES = {
    "the same lock again": lambda s: ([s.lock(), "tab", s.lock()], [2]),
    "a second lock in another tab": lambda s: (
        [s.lock(), "tab", s.lock(1)],
        [1, "secondLock"],
    ),
    "a second lock in a tab that has not heard of the first": lambda s: (
        [s.lock(), "forget", "tab", s.lock(bet=20), "forget", "tab", s.lock(1)],
        [1, "secondLock"],
    ),
    "a spent share in a later round": lambda s: (
        [s.lock(), "tab", s.lock(number=8, round=7)],
        [1, "spentShare", "unfinished"],
    ),
    "another table's lock": lambda s: ([s.lock(table_id="OTHER")], [0, "wrongLock"]),
    "a later round's lock": lambda s: ([s.lock(number=6)], [0, "wrongLock"]),
    "another epoch's lock": lambda s: ([s.lock(epoch="new", watch="old")], [0, "wrongLock"]),
    "a key that is not listed": lambda s: ([s.lock(key_id="unheard")], [0, "unknownKey"]),
    "a tab that is behind": lambda s: ([s.lock(), "tab", s.update(seq=9)], [1]),
    "a tab that is an epoch behind": lambda s: (
        [s.lock(epoch="new"), "old tab", s.update()],
        [1],
    ),
    "another epoch, with a clock set back": lambda s: (
        [s.lock(), "tab", s.update(epoch="new", now=500)],
        [1, "lost"],
    ),
    "another epoch's lock in an older tab": lambda s: (
        [s.lock(), "old tab", s.lock(1, epoch="new")],
        [2, "lost"],
    ),
    "a lock for an earlier round, from a view that seems behind": lambda s: (
        [s.lock(), "tab", s.lock(1, number=3, round=2, seq=9)],
        [2, "unfinished"],
    ),
    "a cutter who does not play": lambda s: ([s.lock(cutters=["b"])], [0, "wrongCutters"]),
    "a cutter twice": lambda s: ([s.lock(players=["b"], cutters=["b", "b"])], [0, "wrongCutters"]),
    "a player twice": lambda s: (
        [s.lock(players=["b", "b"], cutters=["b", "b"])],
        [0, "wrongCutters"],
    ),
    "cutters out of order": lambda s: (
        [s.lock(players=["b", "c"], cutters=["c", "b"])],
        [0, "wrongCutters"],
    ),
    "a player who does not cut": lambda s: ([s.lock(players=["b", "c"], cutters=["c"])], [1]),
    "cards with no lock": lambda s: ([s.hand("As Ks")], [0, "unseen"]),
    "the same cards again": lambda s: ([s.lock(), s.hand("As Ks"), s.hand("As Ks")], [1]),
    "other cards for one round": lambda s: (
        [s.lock(), s.hand("As Ks"), s.hand("2c 3d")],
        [1, "otherCards"],
    ),
    "a cut that is off twice": lambda s: (
        [s.hand("As", takes_cuts=False, round=3), "dismiss", s.hand("Ks", takes_cuts=False)],
        [0],
    ),
    "a cut that is off again after a lock": lambda s: (
        [
            s.hand("As", takes_cuts=False, round=3),
            "dismiss",
            s.lock(),
            s.hand("Ks", takes_cuts=False, round=6),
        ],
        [1, "off", "unfinished"],
    ),
    "a lock that is gone after a reload": lambda s: (
        [s.lock(), "tab", s.update()],
        [1, "vanished"],
    ),
    "a round that is passed over": lambda s: (
        [s.lock(), s.update(round=5, events=[])],
        [1, "vanished"],
    ),
    "a voided round": lambda s: ([s.lock(), s.update(round=5, events=VOIDED)], [1, "voided"]),
    "a round voided while away": lambda s: (
        [s.lock(), "tab", s.update(round=5)],
        [1, "unfinished"],
    ),
    "a restore that uses the number again": lambda s: (
        [s.lock(), "tab", s.update(epoch="new"), s.lock(1, epoch="new")],
        [2, "lost"],
    ),
}


async def test_each_order_of_events_gets_the_right_answer_and_report(stack, browse):
    tab, keys = await browse("Judge"), load_keyring(stack.keys_dir, "receipt")
    player_id = await tab.run("net/session.js", "m => m.myId()")
    found, expected = {}, {}
    for number, (name, story) in enumerate(STORIES.items()):
        commitments = await tab.run("cut/shares.js", "m => [m.commitShare(), m.commitShare()]")
        steps, expected[name] = story(Stage(keys, f"T{number:02}", player_id, commitments))
        found[name] = await tab.run("cut/table_cut.js", FOLLOW, steps)
    assert found == expected
