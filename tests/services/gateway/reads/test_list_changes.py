"""What the room is sent when the list changes."""

import json

from paigow_api.v1.game_pb2 import TableRules
from paigow_api.v1.lobby_pb2 import Listing, WatchTablesResponse
from paigow_gateway.web.reads.list_changes import list_changes


def table(table_id, seats=6, **fields):
    return Listing(table_id=table_id, rules=TableRules(seats=seats), **fields)


def changes(before, after, **fields):
    sent = list_changes(
        WatchTablesResponse(tables=before), WatchTablesResponse(tables=after, **fields)
    )
    return sent and json.loads(sent)


def test_a_change_that_the_room_does_not_show_is_not_sent():
    assert changes([table("A", bet=10)], [table("A", bet=20)]) is None


def test_a_seat_that_is_taken_sends_only_that_tables_counts():
    before, after = [table("A"), table("B")], [table("A"), table("B", seated=1)]
    assert changes(before, after) == {"counts": {"B": [1, 0]}}


def test_new_tables_come_with_their_places_and_each_set_of_rules_once():
    after = [table("D", title='"Mới"'), table("C"), table("A", seated=2), table("Z", seats=2)]
    sent = changes([table("C"), table("B")], after, next_page_token="7")
    assert [rules["seats"] for rules in sent.pop("rules")] == [6, 2]
    assert sent == {
        "removed": ["B"],
        "added": [[0, "D", '"Mới"', 0, 0, 0], [2, "A", "", 0, 2, 0], [3, "Z", "", 1, 0, 0]],
        "nextPageToken": "7",
    }


def test_a_table_whose_title_was_erased_is_sent_afresh():
    sent = changes([table("A", title="Mine")], [table("A")])
    assert (sent["removed"], sent["added"]) == (["A"], [[0, "A", "", 0, 0, 0]])
