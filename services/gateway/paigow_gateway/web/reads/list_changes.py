"""Describes how the room's list of tables has changed. The page's `room/live_list.js` reads it."""

from paigow_api.v1.lobby_pb2 import Listing, WatchTablesResponse
from paigow_gateway.web.frames import Json, compact, message_json


def list_changes(before: WatchTablesResponse, after: WatchTablesResponse) -> str | None:
    """Returns JSON with only the keys that have news, or None if the page would show the same.

    Tables keep their order, so removing and then inserting by rising place gives the new list.
    """
    was = {table.table_id: table for table in before.tables}
    rules: dict[str, int] = {}
    added, counts = [], {}
    for place, table in enumerate(after.tables):
        old = was.get(table.table_id)
        if old is None or old.title != table.title:
            kind = rules.setdefault(message_json(table.rules), len(rules))
            added.append([place, table.table_id, table.title, kind, *_counts(table)])
            continue
        del was[table.table_id]
        if _counts(old) != _counts(table):
            counts[table.table_id] = _counts(table)
    parts: Json = {"removed": list(was), "added": added, "counts": counts}
    changes = {key: part for key, part in parts.items() if part}
    if after.next_page_token != before.next_page_token:
        changes["nextPageToken"] = after.next_page_token
    if rules:
        return f'{compact(changes)[:-1]},"rules":[{",".join(rules)}]}}'
    return compact(changes) if changes else None


def _counts(table: Listing) -> list[int]:
    return [table.seated, table.waiting]
