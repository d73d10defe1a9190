"""What must hold after each storm, and at the end. Players check the rest as they go."""

from paigow_api.v1 import audit_pb2
from paigow_runtime.shards import SHARDS
from paigow_tools.audit.checks.verify import verify
from paigow_tools.audit.format.receipts_file import read_receipts
from tests.simulation.settlement import STARTING_CHIPS
from tests.tools.audit.made_logs import PUBLIC_KEY, export_lines, receipts_text


def unrest(world):
    """Yields whatever has yet to come to rest."""
    described = [r.service.tables.describe() for r in world.replicas.values() if r.is_serving]
    if (shards := sum(replica.shards for replica in described)) != SHARDS:
        yield f"the replicas hold {shards} shards"
    open_tables = sum(bool(h.catch_up().events) and not h.is_closed for h in world.histories)
    if (loaded := sum(replica.tables for replica in described)) != open_tables:
        yield f"{loaded} tables are in memory, and {open_tables} are open"
    for history in world.histories:
        if history.pending_buy_ins:
            yield f"a buy-in at {history.table_id} is stuck"
        if history.is_locked:
            yield f"a cut at {history.table_id} is stuck"
        if world.settlement.cursors[history.table_id] != len(history.events):
            yield f"the relay has not published all of {history.table_id}"
    for party in world.parties:
        for player in party.players:
            where = f"{player.id} at {party.history.table_id}"
            if player.is_busy or (player.cutter and player.cutter.calls):
                yield f"{where} has had no answer"
            if player.watcher.task and player.watcher.seq != len(party.history.events):
                yield f"the watch of {where} is behind the log"


def unfinished(world):
    """Yields whatever is left once every player has been told to leave."""
    for history in world.histories:
        if not history.catch_up().is_closed:
            yield f"table {history.table_id} has not closed"
    yield from unrest(world)


def after_the_end(world, folder):
    yield from _of_players(world)
    yield from _of_wallets(world)
    yield from _of_the_audit(world, folder)


def _of_players(world):
    sent = {
        (history.table_id, key)
        for history, player in world.players
        for key in (*player.sent, *(player.cutter.sent if player.cutter else ()))
    }
    for history in world.histories:
        if any((history.table_id, key) not in sent for key in history.first_events):
            yield f"the log of {history.table_id} has a command that nobody sent"
    for history, player in world.players:
        for number, cards in player.watcher.cards_by_round.items():
            showdown = history.showdowns.get(number)
            if showdown and [h.cards for h in showdown.hands if h.player_id == player.id] != [
                cards
            ]:
                yield f"{player.id} held other cards than {history.table_id}-{number} shows"


def _of_wallets(world):
    for caller in (caller for party in world.parties for caller in party.callers):
        tally = STARTING_CHIPS + sum(history.winnings[caller.id] for history in world.histories)
        held = [
            world.settlement.balances[caller.id, each] for each in ("wallet", "escrow", "stack")
        ]
        if held != [tally, 0, 0]:
            yield f"{caller.id} should have {tally} chips, and has {held}"


def _of_the_audit(world, folder):
    """Exports the log with the simulated ledger, and verifies it beside the players' receipts."""

    def use_the_ledger(stretch, posted):
        entries = sorted(world.settlement.entries[stretch.table_id], key=lambda entry: entry.seq)
        posted[:] = [_ledger_entry(number, entry) for number, entry in enumerate(entries, 1)]

    logs = [h.events for h in sorted(world.histories, key=lambda history: history.table_id)]
    export, kept = folder / "export.jsonl", folder / "receipts.json"
    lines = export_lines(logs, cook=use_the_ledger, epoch=world.store.log.epoch_id)
    export.write_text("".join(f"{line}\n" for line in lines))
    receipts = [r for _, p in world.players for r in (*p.receipts, *p.watcher.receipts[-2:])]
    receipts += [r for _, p in world.players if p.cutter for r in p.cutter.receipts]
    kept.write_text(receipts_text(receipts))
    verdict = verify(
        export, keys=[PUBLIC_KEY], receipts=read_receipts(kept) if receipts else None, jobs=1
    )
    yield from (f"the audit found {finding}" for finding in verdict.tally.findings)
    if verdict.tally.counts["events"] != sum(map(len, world.store.log.events.values())):
        yield "the audit did not read the whole log"


def _ledger_entry(number, entry):
    postings = [{"player_id": p, "account": a, "chips": chips} for p, a, chips in entry.postings]
    return audit_pb2.LedgerEntry(
        table_id=entry.table_id,
        seq=entry.seq,
        entry_id=number,
        kind=entry.kind,
        round=entry.round,
        postings=postings,
    )
