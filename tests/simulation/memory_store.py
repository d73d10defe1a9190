"""The table service's store, in memory. It passes the same contract suite as Postgres.

No method waits, so each takes effect at one instant, as a single SQL statement does.
"""

import math
from collections import defaultdict

from paigow_api.log import event_hash
from paigow_runtime.shards import SHARDS, shard_of
from paigow_table.engine.chain import Head, Logged
from paigow_table.engine.storage import MAX_READ, Store, StoredSnapshot, Unsent


def memory_store(seconds_now):
    log, leases = MemoryLog(), MemoryLeases(seconds_now)
    status = MemoryStatus(leases, seconds_now)
    return Store(log, MemorySnapshots(log), MemoryRelay(log), leases, status)


class MemoryLog:
    def __init__(self):
        self.epoch_id = "first"
        self.events = {}
        self._showdowns = defaultdict(list)
        self._heads = {}
        self._open = {}
        self._stopped = set()

    async def commit(self, appends):
        appends = [each for each in appends if each.table_id not in self._stopped]
        winners = [each for each in appends if self._heads.get(each.table_id, Head()) == each.after]
        for append in winners:
            table_id, _, entries = append
            self.events.setdefault(table_id, []).extend(logged.encoded for logged in entries)
            self._showdowns[table_id] += [
                (event.showdown.round, encoded)
                for event, encoded in entries
                if event.showdown.round
            ]
            self._heads[table_id] = entries[-1].head
            self._open.pop(table_id, None)
            if not append.closes_table:
                self._open[table_id] = entries[-1].event.seq
        return {append.table_id for append in winners}

    async def head(self, table_id):
        return self._heads.get(table_id, Head())

    async def read(self, table_id, after_seq, limit=MAX_READ):
        return self.events.get(table_id, [])[after_seq : after_seq + min(limit, MAX_READ)]

    async def showdowns(self, table_id, before_round, limit):
        earlier = [data for number, data in self._showdowns[table_id] if number < before_round]
        return [Logged.decode(data) for data in earlier[::-1][:limit]]

    async def open_tables(self, shards):
        return {id: seq for id, seq in reversed(self._open.items()) if shard_of(id) in shards}

    async def epoch(self):
        return self.epoch_id

    def lose_events_after(self, table_id, seq):
        """Does what the promotion of a standby that was behind does."""
        del self.events[table_id][seq:]
        self._heads[table_id] = Logged.decode(self.events[table_id][-1]).head
        self._open[table_id] = seq

    async def stop_if_lost(self, epoch, seen):
        for table_id, seq, hash in seen:
            there = self.events.get(table_id, [])[seq - 1 : seq]
            if epoch == self.epoch_id and seq and list(map(event_hash, there)) != [hash]:
                self._stopped.add(table_id)
                self._heads.pop(table_id, None)
                self._open.pop(table_id, None)
        return self._stopped & {each.table_id for each in seen}


class MemorySnapshots:
    def __init__(self, log):
        self.rows = {}
        self._log = log

    async def read(self, table_id, *formats):
        seq, stored_format, data = self.rows.get(table_id, (0, None, b""))
        events = self._log.events.get(table_id, [])
        if stored_format not in formats or not 0 < seq <= len(events):
            return None
        return StoredSnapshot(data, event_hash(events[seq - 1]))

    async def save(self, table_id, seq, format, data):
        self.rows[table_id] = seq, format, data


class MemoryRelay:
    def __init__(self, log):
        self._log = log
        self._sent = defaultdict(int)

    async def tables_behind(self, shards):
        return [
            table_id
            for table_id, events in self._log.events.items()
            if len(events) > self._sent[table_id] and shard_of(table_id) in shards
        ]

    async def unsent(self, tables, limit):
        runs = []
        for table_id in tables:
            sent = self._sent[table_id]
            if events := self._log.events.get(table_id, [])[sent : sent + limit]:
                runs.append(Unsent(table_id, sent + 1, events))
        return runs

    async def mark_sent(self, last_seqs):
        for table_id, seq in last_seqs.items():
            self._sent[table_id] = max(self._sent[table_id], seq)


class MemoryLeases:
    def __init__(self, seconds_now):
        self.replicas = {}
        self.owners = dict.fromkeys(range(SHARDS))
        self._now = seconds_now

    def live(self):
        now = self._now()
        return {name: replica for name, (replica, until) in self.replicas.items() if until > now}

    async def renew(self, name, me, seconds):
        # A Postgres statement does not see its own writes.
        before = self.live()
        if not before and name in self.replicas:
            ended = self.replicas[name][1]
            for other, (replica, until) in self.replicas.items():
                if other != name and abs(until - ended) < seconds:
                    self.replicas[other] = replica, self._now() + seconds
            before = self.live()
        self.replicas[name] = me, self._now() + seconds
        return before

    async def trade(self, name, share, live):
        for shard, owner in self.owners.items():
            if shard in share:
                if owner not in live:
                    self.owners[shard] = name
            elif owner == name:
                self.owners[shard] = None
        return dict(self.owners)

    async def end_early(self, name, most_seconds_left):
        replica, until = self.replicas.get(name, (None, math.inf))
        if is_over := until <= self._now() + most_seconds_left:
            self.replicas[name] = replica, min(until, self._now())
        return is_over

    async def leave(self, name):
        self.replicas.pop(name, None)


class MemoryStatus:
    def __init__(self, leases, seconds_now):
        self.maintenance = False
        self._leases = leases
        self._now = seconds_now
        self._gateway_seen_at = None

    async def is_in_maintenance(self):
        return self.maintenance

    async def check_in_gateway(self):
        self._gateway_seen_at = self._now()
        addresses = {name: replica.address for name, replica in self._leases.live().items()}
        return [addresses.get(owner, "") for owner in self._leases.owners.values()]

    async def gateways_are_silent(self, seconds):
        return self._gateway_seen_at is not None and self._gateway_seen_at < self._now() - seconds
