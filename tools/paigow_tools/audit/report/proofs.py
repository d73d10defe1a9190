"""Says in words what an export's tree and wallets proved, and how it stands to an earlier one."""

from paigow_tools.audit.archive.verdict import TREES_NAMED, ArchiveVerdict
from paigow_tools.audit.checks.proofs.extends import Comparison, Outcome
from paigow_tools.audit.checks.proofs.tree import TreeProof
from paigow_tools.audit.checks.proofs.wallets import Minted, Wallets
from paigow_tools.audit.checks.verdict import Verdict
from paigow_tools.output.text import counted, local_time, printable

TAKEN_BACK_SHOWN = 20


def what_was_proved(verdict: Verdict) -> list[str]:
    lines = []
    if isinstance(verdict, ArchiveVerdict):
        lines += _describe_archive(verdict)
    elif tree := verdict.tree:
        lines.append(_describe_tree(tree, is_sound=verdict.is_sound))
        for name, at_ms in tree.cosigned_ms.items():
            lines.append(f"{printable(name)} cosigned that checkpoint at {local_time(at_ms)}")
    elif verdict.manifest is not None:
        why = "is in format 1" if verdict.version == 1 else "has no checkpoint"
        lines.append(f"It {why}, and so cannot prove that it is complete")
    if wallets := verdict.wallets:
        lines.append(_describe_wallets(wallets))
    if verdict.comparison and verdict.comparison.outcome is Outcome.EXTENDS and verdict.is_sound:
        what = "every leaf" if isinstance(verdict, ArchiveVerdict) else "all"
        lines.append(
            f"It holds {what} that the earlier {verdict.comparison.against} did, unchanged"
        )
    return lines


def minted_rows(wallets: Wallets) -> list[tuple[str, Minted, str]]:
    """Gives each kind's title, its figures, and its largest entry in words."""
    rows = []
    for name, minted in wallets.minted.items():
        largest = ""
        if entry := minted.largest:
            way = "went to" if entry.chips > 0 else "came from"
            largest = (
                f"the largest, {abs(entry.chips):,}, {way} {printable(entry.player_id)} "
                f"at {local_time(entry.at_ms)}"
            )
        rows.append((name.replace("_", " ").capitalize(), minted, largest))
    return rows


def comparison_lines(comparison: Comparison) -> list[str]:
    shown = comparison.taken_back[:TAKEN_BACK_SHOWN]
    lines = [f"A restore took back: {what}." for what in shown]
    if more := comparison.taken_back_count - len(shown):
        lines.append(f"It took something back at {counted(more, 'more table')}.")
    lines += comparison.unsettled
    if comparison.against == "export" and comparison.outcome is not Outcome.EXTENDS:
        lines.append(f"Unchanged: {counted(comparison.rounds_confirmed, 'round')}.")
    return lines


def _describe_tree(tree: TreeProof, *, is_sound: bool) -> str:
    origin, size, _ = tree.checkpoint
    checkpoint = f"{printable(origin)} at {counted(size, 'leaf', 'leaves')}"
    if not is_sound:
        return f"Its checkpoint is {checkpoint}"
    if tree.is_complete:
        return f"It is complete up to its checkpoint, {checkpoint}"
    return f"Each of its leaves is proved to be in its checkpoint, {checkpoint}"


def _describe_archive(verdict: ArchiveVerdict) -> list[str]:
    statements = counted(verdict.tally.counts["lines"], "statement line")
    lines = [
        f"Compared {statements} with those entries",
        f"The archive has {counted(verdict.segments, 'segment')} of {verdict.bytes:,} bytes, "
        f"up to {verdict.last_segment}",
    ]
    for _, tree in sorted(verdict.trees.items())[-TREES_NAMED:]:
        if tree.note:
            lines.append(
                f"Its leaves lead to {counted(tree.checkpoints, 'checkpoint')} of "
                f"{printable(tree.origin)}, up to {counted(tree.size, 'leaf', 'leaves')}"
            )
    for name, at_ms in verdict.cosigned_ms.items():
        lines.append(f"{printable(name)} cosigned the last checkpoint at {local_time(at_ms)}")
    return lines


def _describe_wallets(wallets: Wallets) -> str:
    held = wallets.held
    return (
        f"Redid the chips of {counted(wallets.players, 'player')} as of "
        f"{local_time(wallets.at_ms)}: {held['wallet']:,} in wallets, {held['escrow']:,} in escrow "
        f"and {held['stack']:,} in stacks. With the mint they total {wallets.total:,}"
    )
