"""Has bots play through whatever a test does, and then finds what they were told wrongly."""

import asyncio
import base64
import contextlib
import itertools
import json
from collections import Counter, defaultdict

from paigow_api import Client, CutProblem, Refusal
from paigow_api.v1.events_pb2 import SET_BY_TIME_LIMIT, Event
from paigow_runtime.outages import OUTAGES
from paigow_table.engine.watching.views import redact
from tests.support.playing import logged_events, staff_token
from tests.support.waiting import eventually
from tests.system.faults.archive.forks import outcome_of
from tests.system.faults.checkpoints import rival_writer, tree_findings
from tests.system.faults.league import League
from tests.system.faults.players import Party

PATIENCE_SECONDS = 180


def exported_events(export):
    """Returns each table's events. Unlike Postgres, an export has the archived ones too."""
    events = defaultdict(list)
    with export.open() as lines:
        for record in map(json.loads, lines):
            if "event" in record:
                event = Event.FromString(base64.b64decode(record["event"]["bytes"]))
                events[event.table_id].append(event)
    return events


async def party_findings(events, party):
    cancelled = {event.buy_in_cancelled.buy_in for event in events}
    logged = Counter(
        (event.request.player_id, event.request.id_hash)
        for event in events
        if event.HasField("request")
        and event.seq not in cancelled
        and not event.HasField("cut_committed")
    )
    if logged != Counter(ack for witness in party.witnesses for ack in witness.acknowledged):
        yield "the log does not have each acknowledged command exactly once"
    if sum(event.HasField("showdown") for event in events) != party.rounds:
        yield "a round is stuck or lost"
    if any(event.hand_submitted.set_by == SET_BY_TIME_LIMIT for event in events):
        yield "downtime ran out a player's clock"
    shuffled_in = {each.value for event in events for each in event.showdown.entropy}
    for witness in party.witnesses:
        if not witness.shares or witness.shares - shuffled_in:
            yield "a bot never cut, or a share that was acknowledged is in no deck"
        for report in witness.table.cut_reports:
            if report.problem is not CutProblem.LEFT_OUT:
                yield f"a bot says of an honest server that {report}"
    for event in events:
        redact(event)
    public = [hash(event.SerializeToString()) for event in events]
    for witness in party.witnesses:
        # A watch starts with a snapshot, so it is compared from its first event.
        start = public.index(witness.seen[0]) if witness.seen[0] in public else 0
        if witness.seen != public[start : start + len(witness.seen)]:
            seqs = {seen: seq for seq, seen in enumerate(public, 1)}
            order = [seqs.get(seen, 0) for seen in witness.seen]
            jumps = [(a, b) for a, b in itertools.pairwise(order) if b != a + 1]
            yield f"a watcher saw something other than the log, from event to event: {jumps}"
        if (await witness.player.balance()).wallet != 100_000 + witness.winnings:
            yield "a wallet differs from its bot's own tally"


def cuts_struck(events):
    kinds = [event.WhichOneof("kind") for event in events]
    return list(itertools.pairwise(kinds)).count(("round_locked", "clocks_restarted"))


def service_findings(stack):
    for log in sorted(stack.data.glob("logs/*.log")):
        for line in log.read_text().splitlines():
            is_fault = line.startswith("{") and json.loads(line)["level"] in ("error", "critical")
            # A service is right to say so of a store that a test has broken.
            if is_fault and "cannot read the archive" not in line:
                yield f"{log.stem} logged a fault: {line[-1500:]}"


async def audit_findings(stack, export, settling_seconds=90):
    for command in (
        ("reconcile", "--data", stack.data, "--wait", settling_seconds),
        ("export", "--data", stack.data, "-o", export),
        ("verify", "--jobs", 1, export),
    ):
        status, output = await outcome_of("audit", *command)
        if status:
            yield f"audit {command[0]} failed: {output[-2000:]}"


async def play_or_explain(stack, party, calm):
    try:
        await party.play(lambda: not calm.is_set())
    except Refusal as refusal:
        with contextlib.suppress(*OUTAGES):
            for event in (await logged_events(stack, party.table_id))[-12:]:
                kind, set_by = event.WhichOneof("kind"), event.hand_submitted.set_by
                refusal.add_note(f"event {event.seq} at {event.at_ms}: {kind} {set_by or ''}")
        raise


async def play_through(
    strike,
    stack,
    witness,
    address,
    folder,
    *,
    tables,
    seed,
    settling_seconds=90,
    league=False,
    **manner,
):
    """Returns what is wrong afterwards, and what was played. `strike(parties)` deals the faults."""
    async with Client(address, deadline=PATIENCE_SECONDS) as client:
        parties = [Party(client, f"{seed} {number}", **manner) for number in range(tables)]
        calm = asyncio.Event()
        token = staff_token(stack, "operator", seconds=7 * 86_400)
        leagues = [League(client, token, seed, manner["pace"])] if league else []
        async with asyncio.TaskGroup() as playing:
            for party in parties:
                playing.create_task(play_or_explain(stack, party, calm))
            for each in leagues:
                playing.create_task(each.play(lambda: not calm.is_set()))
            await eventually(lambda: all(party.rounds for party in parties), timeout=120)
            playing.create_task(await rival_writer(stack, witness, calm))
            await strike(parties)
            calm.set()

        export = folder / "export.jsonl"
        findings = [finding async for finding in tree_findings(stack, witness)]
        findings += [finding async for finding in audit_findings(stack, export, settling_seconds)]
        assert export.exists(), findings
        events = exported_events(export)
        findings += [each for p in parties async for each in party_findings(events[p.table_id], p)]
        findings += [finding for each in leagues async for finding in each.findings()]
        findings += service_findings(stack)
        struck = sum(map(cuts_struck, events.values()))
        missed = sum(len(w.table.cut_reports) for party in parties for w in party.witnesses)
    rounds = sum(party.rounds for party in parties)
    played = f"{rounds:,} rounds, {struck} cuts interrupted, {missed} shares left out"
    for each in leagues:
        played += ", {finished} tournaments finished and {cancelled} cancelled".format_map(
            each.ended
        )
    return findings, f"{played}, {len(witness.seen):,} checkpoints"
