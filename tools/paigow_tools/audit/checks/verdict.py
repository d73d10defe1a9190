"""The outcome of verifying a file, with what it could not check."""

from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass, field

from paigow_api.v1.audit_pb2 import Manifest
from paigow_tools.audit.checks.proofs.extends import Comparison, Outcome
from paigow_tools.audit.checks.proofs.tree import TreeProof
from paigow_tools.audit.checks.proofs.wallets import Wallets
from paigow_tools.audit.findings import Remark, Tally
from paigow_tools.audit.format.records import readable
from paigow_tools.output.text import counted

# A witness cosigns every 30 s even while the log is quiet.
STALE_COSIGNATURE_MS = 300_000

COUNTS = (
    "tables",
    "events",
    "rounds",
    "entries",
    "receipts",
    "witnessed_seeds",
    "witnessed_entropy",
    "tournaments",
    "tournaments_cancelled",
    "tournaments_cancelled_in_play",
    "entrants_removed",
)
REMARKS = {
    Remark.UNCUT: "Rounds that no person cut",
    Remark.MISSED_CUT: "Missed cuts",
    Remark.OWN_SHARE_MISSED: "Own shares sent and left out",
    Remark.UNLOCKED: "Deals that skipped the lock",
    Remark.VOIDED_LOCK: "Locked rounds voided undealt",
    Remark.VOIDED: "Voided rounds",
    Remark.DEALER_RESET: "Dealer resets",
    Remark.WITHHELD: "Withheld reveals",
    Remark.NO_ENTROPY: "Rounds without player entropy",
    Remark.TIMED_OUT: "Hands set at the time limit",
    Remark.LOST_RECEIPT: "Receipts lost in a restore",
}
OF_THE_CUT = (
    Remark.UNCUT,
    Remark.MISSED_CUT,
    Remark.UNLOCKED,
    Remark.VOIDED_LOCK,
    Remark.OWN_SHARE_MISSED,
)
# Each count maps to the noun for what it counts, and to what goes unchecked for those.
_GAPS = {
    "mid_stream": (
        "table",
        "Seating, and whatever was committed to before the window, at {} whose start is not here",
    ),
    "state_lost": ("table", "Seating after the first finding, at {}"),
    "quarantined": ("table", "The ledger at {} that settlement has quarantined"),
    "rounds_not_yet_posted": ("round", "The ledger for {} that settlement had not yet posted"),
    "unmatched_scores": ("table", "The scores that a tournament took from {} not here in full"),
    "unmatched_tables": ("table", "The seating of {} whose tournament is not here in full"),
    "receipts_outside": ("receipt", "{} from outside the export's tables or time"),
    "lost_in_restore": (
        "receipt",
        "That the restore was needed. It took back {} that the operator did sign, and no chips "
        "moved for what they show",
    ),
    "locks_without_showdown": (
        "locked round",
        "What became of {} with no showdown here. A lock must end in a deal or a logged void",
    ),
    "witnessed_outside": ("round", "What the player saw of {} with no showdown here"),
    "witnessed_void": ("round", "What the player saw of {} made void by a dealer reset"),
    "no_kept_proof": ("round", "That the tree holds {} with no proof here"),
    "unwitnessed": ("round", "That the seed was fixed before the deal, in {} with no seed hash"),
}


@dataclass
class Verdict:
    tally: Tally = field(default_factory=Tally)
    manifest: Manifest | None = None
    is_export: bool = True
    key_is_trusted: bool = False
    version: int | None = None
    """That of an export's format."""
    tree: TreeProof | None = None
    wallets: Wallets | None = None
    comparison: Comparison | None = None

    @property
    def is_sound(self) -> bool:
        return not self.tally.findings

    @property
    def caveat(self) -> str:
        """What to say in place of "Sound", if something within the rules must not be missed."""
        counts, caveats = self.tally.counts, []
        if lost := counts[Remark.LOST_RECEIPT]:
            caveats.append(f"a restore lost {counted(lost, 'signed event')}")
        if comparison := self.comparison:
            earlier = f"the earlier {comparison.against}"
            if comparison.outcome is Outcome.RESTORED:
                caveats.append(f"a restore took back part of {earlier}")
            elif comparison.outcome is Outcome.UNSETTLED:
                caveats.append(f"these files cannot settle whether it extends {earlier}")
        if overdue := counts["overdue"]:
            leaves = counted(overdue, "leaf", "leaves")
            caveats.append(f"its tree lacks {leaves} that it should have had long ago")
        if self.tree and self.manifest:
            fresh_ms = self.manifest.began_ms - STALE_COSIGNATURE_MS
            if any(at_ms < fresh_ms for at_ms in self.tree.cosigned_ms.values()):
                caveats.append("its checkpoint was cosigned long before it was taken")
        return f"The log is sound, but {', and '.join(caveats)}" if caveats else ""

    @property
    def unchecked(self) -> dict[str, str]:
        gaps = {}
        if not self.key_is_trusted:
            own = "the signatures were held only to the file's own key"
            how = own if self.is_export else "no signature was checked"
            gaps["no_trusted_key"] = f"That the operator signed this: without --key, {how}."
        if self.is_export:
            gaps |= self._unproved()
        else:
            gaps["no_export"] = (
                "Stacks, seating and the ledger, and that the log still holds these events. "
                "Give this file as --receipts beside an export."
            )
        for what, (noun, gap) in _GAPS.items():
            if number := self.tally.counts[what]:
                examples = self.examples(what)
                gaps[what] = (
                    gap.format(counted(number, noun)) + (examples and f": {examples}") + "."
                )
        return gaps

    def _unproved(self) -> dict[str, str]:
        """Says what the tree leaves open."""
        gaps, tree, counts = {}, self.tree, self.tally.counts
        if tree is None:
            since = ", since the earlier file" if self.comparison else ""
            gaps["tables_left_out"] = (
                "Whether the operator left out a table, or rewrote one and signed it again"
                f"{since}. Only a player's receipt from it would show that (--receipts)."
            )
        elif not tree.claim.whole:
            gaps["tables_left_out"] = (
                "Whether the operator left out a table or its last rounds, and the wallets. "
                "Only a whole export proves those."
            )
        else:
            gaps["kept_out_of_tree"] = (
                "Whether anything was kept out of both the tree and the export. "
                "A player's receipt from it would show that (--receipts)."
            )
        if tree and not tree.cosigned_ms:
            gaps["no_witness"] = (
                "That others were shown the same checkpoint. Demand a cosignature (--witness), or "
                "compare with someone else's export or checkpoint (--extends)."
            )
        if tables := counts["not_covered"]:
            gaps["not_covered"] = (
                f"That others are shown what came after the last leaf at {counted(tables, 'table')}"
                f", which is {counted(counts['events_not_covered'], 'event')} with "
                f"{counted(counts['rounds_not_covered'], 'round')}: {self.examples('not_covered')}."
            )
        if minted := counts["minted_not_covered"]:
            gaps["minted_not_covered"] = (
                f"That others are shown {counted(minted, 'minted entry', 'minted entries')} with "
                f"no leaf yet: {self.examples('minted_not_covered')}."
            )
        if counts["overdue"]:
            excuse = " It says that the tree is still filling." * bool(tree and tree.claim.filling)
            gaps["overdue"] = (
                "Why these have waited over a minute for a leaf, and so can still be changed "
                f"unseen: {self.examples('overdue')}.{excuse}"
            )
        return gaps

    def examples(self, what: str) -> str:
        shown = self.tally.examples.get(what, [])
        return ", ".join(shown) + (", …" if 0 < len(shown) < self.tally.counts[what] else "")

    def _described(self, remarks: Iterable[str]) -> dict[str, object]:
        counts, examples = self.tally.counts, self.tally.examples
        return {
            each: {"count": counts[each], "examples": examples.get(each, [])} for each in remarks
        }

    def as_json(self) -> dict[str, object]:
        counts = self.tally.counts
        return {
            "sound": self.is_sound,
            "key_is_trusted": self.key_is_trusted,
            **{name: counts[name] for name in COUNTS},
            "finding_count": counts["findings"],
            "findings": [finding._asdict() for finding in self.tally.findings],
            "remarks": self._described(each for each in Remark if each not in OF_THE_CUT),
            "cut": self._described(OF_THE_CUT),
            "unchecked": self.unchecked,
            "manifest": None if self.manifest is None else readable(self.manifest),
            "format": self.version,
            "kept_proofs": counts["kept_proofs"],
            "tree": self.tree and self._tree_as_json(self.tree),
            "wallets": self.wallets and _wallets_as_json(self.wallets),
            "extends": self.comparison and _comparison_as_json(self.comparison),
        }

    def _tree_as_json(self, tree: TreeProof) -> dict[str, object]:
        origin, size, root = tree.checkpoint
        counts = self.tally.counts
        return {
            "origin": origin,
            "size": size,
            "root": b64encode(root).decode(),
            "checkpoint": str(tree.note),
            "whole": tree.claim.whole,
            "complete": tree.is_complete and self.is_sound,
            "cosigned_ms": tree.cosigned_ms,
            **{name: counts[name] for name in ("events_not_covered", "rounds_not_covered")},
            **self._described(["not_covered", "minted_not_covered", "overdue"]),
        }


def _wallets_as_json(wallets: Wallets) -> dict[str, object]:
    minted = {
        kind: {
            "count": each.count,
            "chips": each.chips,
            "largest": each.largest and readable(each.largest),
        }
        for kind, each in wallets.minted.items()
    }
    return {
        "at_ms": wallets.at_ms,
        "players": wallets.players,
        "held": wallets.held,
        "total": wallets.total,
        "minted": minted,
    }


def _comparison_as_json(comparison: Comparison) -> dict[str, object]:
    return {
        "against": comparison.against,
        "outcome": comparison.outcome,
        "rounds_confirmed": comparison.rounds_confirmed,
        "taken_back": comparison.taken_back,
        "unsettled": comparison.unsettled,
    }
