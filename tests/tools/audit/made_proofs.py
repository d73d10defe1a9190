"""Exports in format 2, by an operator who will sign anything. The arithmetic is the docs' own."""

from base64 import b64encode
from collections import Counter, defaultdict
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from paigow_api.v1 import audit_pb2 as pb
from paigow_api.v1 import settlement_pb2 as kinds
from paigow_api.v1.tree_pb2 import MintedEntry
from paigow_rules import house_way, legal_settings
from paigow_tools.audit.format.export_parts import lines_of
from paigow_tools.audit.format.records import HEADERS, write_line
from tests.support.trees import documented_leaf, root_of
from tests.tools.audit.made_logs import (
    EPOCH,
    EXPORTED_MS,
    OPERATOR,
    PLAYERS,
    PUBLIC_KEY,
    START_MS,
    chained,
    ledger_of,
)


def minted(entry_id, player, chips=10_000_000, kind=kinds.ENTRY_KIND_STARTING_CHIPS, at_ms=0):
    salt = sha256(f"{entry_id} {player}".encode()).digest()[:16]
    at_ms = at_ms or START_MS
    return MintedEntry(
        entry_id=entry_id, kind=kind, at_ms=at_ms, player_id=player, chips=chips, salt=salt
    )


def starting_chips(players=PLAYERS[:3]):
    return [minted(number, player) for number, player in enumerate(players, 1)]


def rewritten(game):
    """Plays a round in which one hand is set another way than `play` would, within the rules."""
    game.deal()
    player = game.table.round.yet_to_submit()[0]
    usual = house_way(game.cards(player))
    game.submit(player, setting=next(s for s in legal_settings(game.cards(player)) if s != usual))
    return game.finish_round()


class Witness:
    def __init__(self, name="witness.example.org"):
        self.name = name
        self._signer = Ed25519PrivateKey.from_private_bytes(sha256(name.encode()).digest())
        typed = b"\4" + self._signer.public_key().public_bytes_raw()
        self._id = sha256(f"{name}\n".encode() + typed).digest()[:4]
        self.key = f"{name}+{self._id.hex()}+{b64encode(typed).decode()}"

    def cosignature(self, tree, at_ms=EXPORTED_MS):
        seconds = at_ms // 1000
        signed = self._signer.sign(f"cosignature/v1\ntime {seconds}\n{tree.body}".encode())
        return f"— {self.name} {b64encode(self._id + seconds.to_bytes(8) + signed).decode()}\n"


class Tree:
    """Takes the leaves of these logs and entries in order of time, up to `until_ms`."""

    def __init__(self, logs, entries=(), *, epoch=EPOCH, previous=None, until_ms=2**63):
        self.origin = f"paigow/{epoch}"
        dated = [(entry.at_ms, _minted_leaf(entry)) for entry in entries]
        dated += [(event.at_ms, leaf) for events in logs for event, leaf in _event_leaves(events)]
        dated.sort(key=lambda pair: pair[0])
        first = f"paigow tree v1\n{self.origin}\n{previous.body if previous else ''}".encode()
        self.leaves = [first, *(leaf for at_ms, leaf in dated if at_ms < until_ms)]

    @property
    def body(self):
        return f"{self.origin}\n{len(self.leaves)}\n{b64encode(root_of(self.leaves)).decode()}\n"

    def note(self, cosignatures="", signer=OPERATOR):
        public = signer.public_key().public_bytes_raw()
        key_id = sha256(f"{self.origin}\n\1".encode() + public).digest()[:4]
        signature = b64encode(key_id + signer.sign(self.body.encode())).decode()
        return f"{self.body}\n— {self.origin} {signature}\n{cosignatures}"


def _minted_leaf(entry):
    place = b"paigow minted place v1\0" + entry.salt + entry.entry_id.to_bytes(8)
    facts = f"{entry.kind} {entry.at_ms} {entry.chips} {entry.player_id}".encode()
    content = b"paigow minted v1\0" + sha256(entry.salt).digest() + facts
    return sha256(place).digest() + sha256(content).digest()


def _event_leaves(events):
    log = chained(events)
    for event, encoded in zip(events, log, strict=True):
        if event.WhichOneof("kind") in ("showdown", "table_closed"):
            yield event, documented_leaf(log[0], event.showdown.round, encoded)


def proof_of(leaves, index):
    if len(leaves) == 1:
        return []
    half = 1 << (len(leaves) - 1).bit_length() - 1
    if index < half:
        return [*proof_of(leaves[:half], index), root_of(leaves[half:])]
    return [*proof_of(leaves[half:], index - half), root_of(leaves[:half])]


class Export:
    """The messages of an export, which a test may change before it takes the `lines`.

    Like a real service, it gives each event whatever leaf the tree has in that event's place.
    """

    def __init__(self, logs, entries=(), tree=None, *, lag=0, cosignatures="", **claims):
        self.manifest = pb.Manifest(**{"epoch": EPOCH, "began_ms": EXPORTED_MS, **claims})
        self.tree = tree or Tree(logs, entries, epoch=self.manifest.epoch)
        self._whole = whole = not self.manifest.selection.ByteSize()
        self._index = {leaf[:32]: index for index, leaf in enumerate(self.tree.leaves)}
        self.checkpoint = pb.ExportCheckpoint(
            note=self.tree.note(cosignatures), first_leaf=self._leaf(0, 0), whole=whole
        )
        self.minted = list(entries) * whole
        self.leaves = {"": self._leaves((e.entry_id, _minted_leaf(e)) for e in self.minted)}
        self.tables, self.balances = [], Counter()
        for entry in self.minted:
            self.balances["", "mint"] -= entry.chips
            self.balances[entry.player_id, "wallet"] += entry.chips
        for events in logs:
            self._add_table(events, len(events) - lag)

    def _leaf(self, seq, index):
        hashes = [] if self._whole else proof_of(self.tree.leaves, index)
        return pb.TreeLeaf(seq=seq, index=index, leaf=self.tree.leaves[index], hashes=hashes)

    def _leaves(self, due):
        found = ((seq, self._index.get(leaf[:32])) for seq, leaf in due)
        return [self._leaf(seq, index) for seq, index in found if index]

    def _add_table(self, events, posted_seq):
        selection, log, table_id = self.manifest.selection, chained(events), events[0].table_id
        until_ms = selection.until_ms or 2**63
        seqs = [event.seq for event in events if selection.since_ms <= event.at_ms < until_ms]
        if not seqs or selection.table_id not in ("", table_id):
            return
        posted, stacks = ledger_of(events[:posted_seq])
        stretch = pb.TableRange(
            table_id=table_id,
            first_seq=seqs[0],
            last_seq=seqs[-1],
            head=sha256(log[seqs[-1] - 1]).digest(),
            log_seq=len(log),
            ledger={
                "seq": posted_seq,
                "hash": sha256(log[posted_seq - 1]).digest(),
                "stacks": stacks,
            },
            follows=self.tables[-1][0].table_id if self.tables else "",
            first_hash=sha256(log[0]).digest(),
        )
        selected = range(seqs[0], seqs[-1] + 1)
        entries = [entry for entry in posted if entry.seq in selected]
        self.tables.append((stretch, log[seqs[0] - 1 : seqs[-1]], entries))
        due = ((event.seq, leaf) for event, leaf in _event_leaves(events) if event.seq in selected)
        self.leaves[table_id] = self._leaves(due)
        for posting in (posting for entry in entries * self._whole for posting in entry.postings):
            self.balances[posting.player_id, posting.account] += posting.chips

    def opening_parts(self):
        balances = [
            pb.AccountBalance(player_id=player, account=account, chips=chips)
            for (player, account), chips in sorted(self.balances.items())
            if chips
        ]
        yield pb.ExportLogResponse(checkpoint=self.checkpoint.SerializeToString())
        yield pb.ExportLogResponse(minted=_encoded(self.minted), leaves=_encoded(self.leaves[""]))
        yield pb.ExportLogResponse(balances=_encoded(balances))

    def table_parts(self):
        for stretch, log, entries in self.tables:
            yield pb.ExportLogResponse(
                table=stretch.SerializeToString(),
                events=log,
                entries=_encoded(entries),
                leaves=_encoded(self.leaves[stretch.table_id]),
            )

    def lines(self):
        signer = ManifestSigner(self.manifest)
        parts = *self.opening_parts(), *self.table_parts()
        return [HEADERS[2], *(line for part in parts for line in signer.take(part)), signer.line()]


class ManifestSigner:
    def __init__(self, claims):
        self._manifest = pb.Manifest(key_id="key")
        self._manifest.keys.add(key_id="key", public_key=PUBLIC_KEY)
        self._manifest.MergeFrom(claims)
        self._digests = defaultdict(sha256)

    def take(self, part):
        """Gives the part's lines."""
        for field, value in part.ListFields():
            for encoded in value if field.is_repeated else [value]:
                self._digests[field.name].update(sha256(encoded).digest())
        self._manifest.events += len(part.events)
        self._manifest.entries += len(part.entries)
        if part.table:
            self._manifest.tables += 1
            self._manifest.last_table_id = pb.TableRange.FromString(part.table).table_id
        return lines_of(part)

    def line(self):
        manifest = self._manifest
        manifest.tables_digest = self._digests["table"].digest()
        manifest.ledger_digest = self._digests["entries"].digest()
        for name in ("checkpoint", "leaves", "minted", "balances"):
            setattr(manifest.proofs, f"{name}_digest", self._digests[name].digest())
        manifest.proofs.ledger_ms = 0 if manifest.selection.ByteSize() else manifest.began_ms
        encoded = manifest.SerializeToString()
        return write_line("manifest", encoded, OPERATOR.sign(b"paigow manifest v1\0" + encoded))


def _encoded(messages):
    return [message.SerializeToString() for message in messages]
