"""The columns of each table. A test holds docs/analysis.md to them."""

import pyarrow as pa

TEXT, INTEGER, FLAG, BETS = pa.string(), pa.int64(), pa.bool_(), pa.float64()
# With no zone, every program shows the same time, and the CSV gives the same answers.
TIME = pa.timestamp("ms")
BET_DECIMALS = 6

IDS = frozenset({"round_id", "table_id", "player_id", "opponent_id", "tournament_id"})
NAMES = frozenset({"stake", "pay_table", "account"})
"""These hold text as the export has it, which could be anything."""

SCHEMAS = {
    "rounds": pa.schema(
        {
            "round_id": TEXT,
            "table_id": TEXT,
            "round": INTEGER,
            "seq": INTEGER,
            "time_utc": TIME,
            "seconds": pa.float64(),
            "stake": TEXT,
            "private": FLAG,
            "pay_table": TEXT,
            "bet": INTEGER,
            "players": INTEGER,
            "chips_moved": INTEGER,
            "lacked_a_share": FLAG,
            "tournament_id": TEXT,
        }
    ),
    "hands": pa.schema(
        {
            "round_id": TEXT,
            "time_utc": TIME,
            "player_id": TEXT,
            "seat": INTEGER,
            "bot": FLAG,
            "set_by": TEXT,
            "high": TEXT,
            "low": TEXT,
            "high_category": TEXT,
            "low_category": TEXT,
            "dealt_category": TEXT,
            "best_low": TEXT,
            "best_expected": BETS,
            "gave_up": BETS,
            "chips": INTEGER,
            "stack": INTEGER,
        }
    ),
    "duels": pa.schema(
        {
            "round_id": TEXT,
            "player_id": TEXT,
            "opponent_id": TEXT,
            "high": TEXT,
            "low": TEXT,
            "special": FLAG,
            "chips": INTEGER,
        }
    ),
    "postings": pa.schema(
        {
            "entry_id": INTEGER,
            "kind": TEXT,
            "time_utc": TIME,
            "player_id": TEXT,
            "account": TEXT,
            "chips": INTEGER,
            "table_id": TEXT,
            "seq": INTEGER,
            "round_id": TEXT,
        }
    ),
}
