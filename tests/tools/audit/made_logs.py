"""Logs played on the pure domain, and exported by an operator who will sign anything."""

import json
import random
from contextlib import suppress
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from google.protobuf.json_format import MessageToDict

from paigow_api.conversions import pay_table_message
from paigow_api.errors import Reason, Refusal
from paigow_api.log import ID_ALPHABET, LOG_VERSION, receipt_payload
from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1 import events_pb2 as ev
from paigow_api.v1.game_pb2 import TableRules
from paigow_rules import SPECIAL, commitment, cut_commitment, house_way, legal_settings
from paigow_settlement.domain import entries
from paigow_table.domain import commands
from paigow_table.domain.dealer import Dealer
from paigow_table.domain.decide import step
from paigow_table.domain.evolve import evolve
from paigow_table.domain.state import Table
from paigow_tools.audit.format.export_parts import lines_of
from paigow_tools.audit.format.records import HEADER

START_MS = 1_773_480_600_000  # 14 March 2026, 09:30 UTC
EXPORTED_MS = START_MS + 30 * 86_400_000
EPOCH = "first"
OPERATOR = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
PUBLIC_KEY = OPERATOR.public_key().public_bytes_raw()
PLAYERS = ANN, BEN, CAT, DAN, *_ = [letter * 16 for letter in "ABCDEFGHJ"]


def table_id(number):
    return "T" + "".join(ID_ALPHABET[number >> shift & 31] for shift in range(30, -1, -5))


class Game:
    """With `cuts`, the table takes cuts, and those who sit make them unless they are `old`."""

    def __init__(self, number=1, *, private=False, pay_table=SPECIAL, cuts=False, **rules):
        self.cuts = cuts
        self.cutters = set()
        self.shares = {}
        self.random = random.Random(number)
        self.dealer = Dealer({"dealer": b"a test's dealer key"}, "dealer")
        self.table = Table(table_id(number))
        self.events = []
        self.now_ms = START_MS
        self._values = {}
        usual = {"min_bet": 10, "max_bet": 100, "seats": 6, "time_limit_ms": 60_000}
        usual |= {"offer_hold_ms": 20_000, "absence_ms": 300_000, "empty_ms": 300_000}
        rules = TableRules(stake="regular", pay_table=pay_table_message(pay_table), **usual | rules)
        self.do(commands.Open(rules, private, self.random.randbytes(16)))

    def do(self, command, after_ms=700):
        self.now_ms += after_ms
        self.table, happened = step(self.table, command, self.dealer, self.now_ms)
        if happened and hasattr(command, "player"):
            happened[0].request.player_id = command.player
            happened[0].request.id_hash = self.random.randbytes(12)
            happened[0].request.fingerprint = self.random.randbytes(6)
        self.events += happened
        return happened

    def forged(self, after_ms=700, **kind):
        """The log with one more event, which no rule has passed."""
        at_ms, seq = self.now_ms + after_ms, self.table.seq + 1
        event = ev.Event(table_id=self.table.id, seq=seq, at_ms=at_ms, version=LOG_VERSION, **kind)
        return [*self.events, event]

    def append(self, **kind):
        self.events = self.forged(**kind)
        self.table, self.now_ms = evolve(self.table, self.events[-1]), self.events[-1].at_ms

    def promise(self):
        value = self.random.randbytes(32)
        self._values[commitment(value)] = value
        return commitment(value)

    def promise_a_share(self):
        share = self.random.randbytes(32)
        self.shares[cut_commitment(share)] = share
        return cut_commitment(share)

    def commit(self, *players):
        for player in players:
            self.do(commands.CommitToCut(player, self.promise_a_share()))

    def sit(self, *players, chips=100_000, bot=False, old=False):
        for player in players:
            sit = commands.Sit(player, bot, 0, chips, self.promise())
            if self.cuts and not old:
                sit = sit._replace(cut_commitment=self.promise_a_share())
                self.cutters.add(player)
            reserved = self.do(sit)[0]
            self.do(commands.FinishBuyIn(player, reserved.seq, chips))
        return self

    def lock(self):
        """Clicks Deal, which locks the round if anybody is to cut it."""
        dealer, nonce = next(iter(self.table.seats)), self.random.randbytes(16)
        self.do(commands.Deal(dealer, nonce, takes_cuts=self.cuts))
        return self

    def cut(self, missing=()):
        """Answers the lock, and deals as soon as the table may."""
        lock = self.table.lock
        shares = {
            player: commands.Share(self.shares[cutter.commitment], self.promise_a_share())
            for player, cutter in lock.cutters.items()
            if player not in missing
        }
        finish = commands.FinishCut(lock.number, shares, self.random.randbytes(16))
        self.do(finish, after_ms=max(40, lock.due_ms(shares) - self.now_ms))
        return self

    def deal(self, missing=()):
        if self.lock().table.lock:
            self.cut(missing)

    def cards(self, player):
        return self.dealer.hands(self.table.id, self.table.round)[player]

    def submit(self, player, *, setting=None, reveal=True):
        low = (setting or house_way(self.cards(player))).low
        value = self._values.pop(self.table.seats[player].entropy_commitment, b"") * reveal
        promise = b"" if player in self.cutters else self.promise()
        self.do(commands.Submit(player, self.table.round.number, low, (), value, promise))

    def finish_round(self):
        for player in self.table.round.yet_to_submit():
            self.submit(player)
        return self

    def play(self, rounds):
        for _ in range(rounds):
            self.deal()
            self.finish_round()
            for player in sorted(self.table.unready):
                self.do(commands.Ready(player, self.table.rounds_dealt))
        return self

    def time_out(self):
        self.do(commands.Tick(), after_ms=self.table.rules.time_limit_ms)

    def reset_dealer(self, cause, epoch=EPOCH):
        if round := self.table.open_round:
            self.append(round_voided=ev.RoundVoided(round=round.number, cause=cause))
        seed = self.dealer.commit(self.table.id, self.table.rounds_dealt + 1, b"a fresh nonce")
        self.append(dealer_reset=ev.DealerReset(cause=cause, epoch=epoch, next_seed=seed))

    def fumble(self, moves):
        """Random commands by random players. Those that are refused leave no trace."""
        for _ in range(moves):
            with suppress(Refusal):
                self._fumble(self.random.choice(PLAYERS[: self.table.rules.seats + 2]))
        return self

    def _fumble(self, player):
        table, pick = self.table, self.random.choice
        seat, bot = table.seats.get(player), player in PLAYERS[1::2]
        if seat and seat.buy_in and pick([True, True, False]):
            chips = min(seat.buy_in.amount, 900) if seat.buy_in.or_less else seat.buy_in.amount
            outcome = pick([chips, chips, chips, Reason.NOT_ENOUGH_CHIPS])
            return self.do(commands.FinishBuyIn(player, seat.buy_in.id, outcome))
        if table.round and player in table.round.yet_to_submit() and pick([True, True, False]):
            setting = pick(legal_settings(self.cards(player)))
            return self.submit(player, setting=setting, reveal=pick([True, True, False]))
        if self.cuts and pick([True, False, False]):
            return self._fumble_the_cut(player, bot)
        common = [
            commands.Admit(player),
            commands.Sit(player, bot, pick([0, 0, 1, 2]), pick([0, 200, 5000]), self.promise()),
            commands.Deal(player, self.random.randbytes(16), takes_cuts=self.cuts),
            commands.Ready(player, table.rounds_dealt),
            commands.JoinWaitingList(player, bot),
            commands.Tick(),
        ]
        rare = [
            commands.TopUp(player, 300),
            commands.Stand(player),
            commands.SitOut(player, pick([True, False, False])),
            commands.SetBet(player, pick([10, 35, 100])),
            commands.LeaveWaitingList(player),
            commands.Tick(frozenset({player})),
            commands.RestartClocks(),
        ]
        command = pick(common * 3 + rare)
        if isinstance(command, commands.Admit | commands.Tick) or table.is_visible_to(player):
            self.do(command, pick([0, 200, 900, 4000] * 3 + [61_000]))
        return None

    def _fumble_the_cut(self, player, bot):
        table, pick, nonce = self.table, self.random.choice, self.random.randbytes(16)
        if table.lock and pick([True, True, False]):
            shares = {
                who: commands.Share(self.shares[cutter.commitment], pick([b"", fresh, fresh]))
                for who, cutter in table.lock.cutters.items()
                if pick([True, True, False]) and (fresh := self.promise_a_share())
            }
            finish = commands.FinishCut(table.lock.number, shares, nonce)
            self.do(finish, pick([0, 250, 2000, 5000]))
        elif self.random.random() < 0.02:
            self.do(commands.ResetDealer(ev.VOID_CAUSE_LOST_KEY, EPOCH, nonce))
        elif table.is_visible_to(player):
            commit = commands.CommitToCut(player, self.promise_a_share())
            sit = commands.Sit(player, bot, cut_commitment=commit.commitment)
            self.do(
                pick([commit] * 6 + [sit, commands.Deal(player, nonce), commands.RestartClocks()])
            )


def chained(events):
    """The events as stored, each holding the hash of the one before."""
    log, previous_hash = [], b""
    for event in events:
        event.previous_hash = previous_hash
        log.append(event.SerializeToString())
        previous_hash = sha256(log[-1]).digest()
    return log


def the(events, kind, number=1):
    """The first event of a kind, or the second …, or with -1 the last."""
    return [event for event in events if event.HasField(kind)][number - (number > 0)]


def ledger_of(events):
    """The entries that settlement would post, and the stacks that it would hold."""
    granted = {e.buy_in_completed.buy_in: e.buy_in_completed.amount for e in events}
    posted, stacks = [], {}
    for event in events:
        reserved, entry = event.buy_in_reserved, None
        if event.HasField("buy_in_reserved"):
            # Of the buy-ins that were cancelled, every other one had reached escrow.
            granted.setdefault(event.seq, reserved.amount * (event.seq % 2))
            if chips := granted[event.seq]:
                entry = entries.buy_in(event.table_id, event.seq, reserved.player_id, chips, 0)
        if entry := entry or entries.of_event(event, granted.get(event.buy_in_cancelled.buy_in)):
            message = pb.LedgerEntry(
                table_id=entry.table_id,
                seq=entry.seq,
                entry_id=len(posted) + 1,
                kind=entry.kind,
                round=entry.round,
            )
            for player, account, chips in entry.postings:
                message.postings.add(player_id=player, account=account, chips=chips)
                stacks[player] = stacks.get(player, 0) + chips * (account == "stack")
            posted.append(message)
    return posted, [pb.LedgerPosition.Stack(player_id=p, chips=c) for p, c in stacks.items() if c]


def export_lines(logs, *, first_seq=1, lag=0, cook=None, signer=OPERATOR, **claims):
    """`cook` may change each table's range and entries before they are signed."""
    manifest = pb.Manifest(**{"epoch": EPOCH, "began_ms": EXPORTED_MS, "key_id": "key", **claims})
    manifest.keys.add(key_id="key", public_key=signer.public_key().public_bytes_raw())
    tables, ledger = sha256(), sha256()
    yield HEADER
    for events in logs:
        log, posted_seq = chained(events), len(events) - lag
        posted, stacks = ledger_of(events[:posted_seq])
        position = pb.LedgerPosition(
            seq=posted_seq, hash=sha256(log[posted_seq - 1]).digest(), stacks=stacks
        )
        stretch = pb.TableRange(
            table_id=events[0].table_id,
            first_seq=first_seq,
            last_seq=len(log),
            head=sha256(log[-1]).digest(),
            log_seq=len(log),
            ledger=position,
            follows=manifest.last_table_id,
        )
        if cook:
            cook(stretch, posted)
        part = pb.ExportLogResponse(
            table=stretch.SerializeToString(),
            events=log[first_seq - 1 :],
            entries=[entry.SerializeToString() for entry in posted if entry.seq >= first_seq],
        )
        tables.update(sha256(part.table).digest())
        ledger.update(b"".join(sha256(entry).digest() for entry in part.entries))
        manifest.last_table_id = stretch.table_id
        manifest.tables += 1
        manifest.events += len(part.events)
        manifest.entries += len(part.entries)
        yield from lines_of(part)
    manifest.tables_digest, manifest.ledger_digest = tables.digest(), ledger.digest()
    encoded = manifest.SerializeToString()
    signature = signer.sign(b"paigow manifest v1\0" + encoded)
    yield from lines_of(pb.ExportLogResponse(manifest=encoded, signature=signature))


def receipt(event, *, epoch=EPOCH, signer=OPERATOR):
    """Of an event that has been chained."""
    encoded = event.SerializeToString()
    signature = signer.sign(receipt_payload(epoch, encoded))
    return ev.Receipt(event=encoded, epoch=epoch, key_id="key", signature=signature)


def receipts_text(receipts, witnessed=()):
    listed = [MessageToDict(each) for each in receipts]
    return json.dumps(
        {"format": "paigow-receipts", "version": 1, "receipts": listed, "witnessed": witnessed}
    )
