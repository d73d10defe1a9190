"""Breaks settlement on purpose, for the one test that puts this folder on its PYTHONPATH."""

import sys

if "settlement" in sys.orig_argv:
    from paigow_api.v1.events_pb2 import Event
    from paigow_runtime.feed.follower import Follower

    advance = Follower._advance

    def advance_without_a_cursor(self, cursor, run, refusal):
        """Applies a showdown that was delivered again as if it were new."""
        pays = any(Event.FromString(event).HasField("showdown") for event in run.events)
        if pays and run.first_seq <= cursor.seq and cursor.hold is None:
            cursor.seq = run.first_seq - 1
            cursor.hash = Event.FromString(run.events[0]).previous_hash
        return advance(self, cursor, run, refusal)

    Follower._advance = advance_without_a_cursor
