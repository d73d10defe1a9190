"""Someone without the operator's key edits an export."""

import base64
import gzip
import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from paigow_api.log import receipt_payload
from paigow_api.v1.audit_pb2 import LedgerEntry, Manifest, TableRange
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.format.records import write_line
from tests.tools.audit.made_logs import ANN, BEN, CAT, EPOCH, OPERATOR, Game, export_lines, table_id

STRANGER = Ed25519PrivateKey.from_private_bytes(bytes(32))
MESSAGES = {"event": Event, "entry": LedgerEntry, "table": TableRange, "manifest": Manifest}
# At each table: 1 opens it, 2 to 7 seat three players, and then each round is five events.
DEAL, SUBMIT, SHOWDOWN, LAST = 13, 14, 17, 22


def honest_logs():
    return [Game(number).sit(ANN, BEN, CAT).play(3).events for number in (1, 2, 3)]


HONEST = tuple(export_lines(honest_logs()))


@pytest.fixture
def lines():
    return list(HONEST)


def index_of(kind, seq=None, table=2):
    for index, line in enumerate(HONEST):
        body = json.loads(line).get(kind, {})
        if (body.get("table_id"), body.get("seq")) == (table_id(table), seq):
            return index
    raise LookupError


def rewrite(lines, index, change):
    """Changes the bytes, and their readable copy with them."""
    ((kind, body),) = json.loads(lines[index]).items()
    message = MESSAGES[kind].FromString(base64.b64decode(body["bytes"]))
    change(message)
    signature = base64.b64decode(body.get("signature", ""))
    lines[index] = write_line(kind, message.SerializeToString(), signature)


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path, value


def test_no_readable_value_on_any_kind_of_line_can_change_unnoticed(verdict):
    honest = list(export_lines([Game().sit(ANN, BEN).play(1).events]))
    tried = 0
    for index, line in enumerate(honest[1:], 1):
        for path, value in leaves(json.loads(line)):
            if path[1] in ("bytes", "signature"):
                continue
            record = parent = json.loads(line)
            for key in path[:-1]:
                parent = parent[key]
            parent[path[-1]] = value + 1 if type(value) is int else f"{value}x"
            changed = [*honest[:index], json.dumps(record, separators=(",", ":"))]
            said = verdict(changed + honest[index + 1 :])
            assert [rule for _, rule in said["found"]] == ["readable-copy"], path
            tried += 1
    assert tried > 300


@pytest.mark.parametrize(
    ("old", "new", "detail"),
    [
        ('"seat":1,', '"seat":true,', "showdown.hands[0].seat reads true, but its bytes say 1"),
        ('"seat":1,', "", "seat reads nothing"),
        (
            '"seat":1,',
            '"seat":1,"cheated":false,',
            "cheated reads false, but its bytes say nothing",
        ),
    ],
)
def test_a_copy_may_not_be_padded_thinned_or_retyped(lines, verdict, old, new, detail):
    index = index_of("event", SHOWDOWN)
    lines[index] = lines[index].replace(old, new)
    (finding,) = verdict(lines)["findings"]
    assert (finding["table"], finding["seq"]) == (table_id(2), SHOWDOWN)
    assert detail in finding["detail"]


def test_a_value_given_twice_is_refused_since_a_person_reads_the_first(lines, verdict):
    index = index_of("event", SHOWDOWN)
    lines[index] = lines[index].replace('"chips":', '"chips":9000,"chips":', 1)
    assert f'line {index + 1}: it has "chips" twice' in verdict(lines)["unreadable"]


def test_a_changed_event_breaks_the_chain_at_the_next(lines, verdict):
    rewrite(
        lines, index_of("event", SUBMIT), lambda event: setattr(event, "at_ms", event.at_ms + 1)
    )
    assert verdict(lines)["found"] == [(SUBMIT + 1, "chain")]


def test_a_changed_last_event_is_not_the_signed_head(lines, verdict):
    rewrite(lines, index_of("event", LAST), lambda event: setattr(event, "at_ms", event.at_ms + 1))
    assert (LAST, "chain") in verdict(lines)["found"]


def test_a_dropped_event(lines, verdict):
    del lines[index_of("event", SUBMIT)]
    said = verdict(lines)
    assert said["found"] == [(SUBMIT, "sequence")]
    assert table_id(2) in said["unchecked"]["state_lost"]


def test_a_repeated_event(lines, verdict):
    index = index_of("event", SUBMIT)
    lines.insert(index, lines[index])
    assert verdict(lines)["found"] == [(SUBMIT + 1, "sequence")]


def test_two_events_in_the_wrong_order(lines, verdict):
    index = index_of("event", SUBMIT)
    lines[index : index + 2] = lines[index + 1], lines[index]
    assert verdict(lines)["found"][0] == (SUBMIT, "sequence")


def test_an_event_from_another_table(lines, verdict):
    lines[index_of("event", DEAL)] = lines[index_of("event", DEAL, table=1)]
    assert verdict(lines)["found"][0] == (DEAL, "sequence")


def test_a_table_whose_last_round_was_cut_off(lines, verdict):
    del lines[index_of("event", SHOWDOWN + 1) : index_of("table", table=3)]
    assert verdict(lines)["found"][0] == (SHOWDOWN + 1, "complete")


def test_a_cut_table_whose_range_was_made_to_fit(lines, verdict):
    shorter = honest_logs()
    del shorter[1][SHOWDOWN:]
    forged = [*list(export_lines(shorter))[:-1], lines[-1]]
    assert [rule for _, rule in verdict(forged)["found"]] == ["signature", "signature"]


@pytest.mark.parametrize("table", [1, 2, 3])
def test_a_lost_table_is_named(lines, verdict, table):
    end = index_of("table", table=table + 1) if table < 3 else -1
    del lines[index_of("table", table=table) : end]
    (finding,) = verdict(lines)["findings"]
    assert (finding["table"], finding["rule"]) == (table_id(table), "complete")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_cut_short_anywhere_fails(lines, verdict, pack):
    text = "\n".join(lines).encode()
    whole = pack(text)
    line_ends = [pack(text[: text.index(line.encode())]) for line in lines[1::9]]
    for cut in [whole[:size] for size in range(len(whole) - 1, 3000, -397)] + line_ends:
        said = verdict(cut)
        assert not said["sound"]
        assert any("cut short" in each["detail"] for each in said["findings"]), len(cut)


def test_lines_after_the_manifest_are_refused(lines, verdict):
    said = verdict([*lines, lines[index_of("event", DEAL)]])
    assert "comes after the manifest" in said["unreadable"]


def test_a_dropped_or_changed_ledger_entry(lines, verdict):
    index = index_of("entry", SHOWDOWN)
    assert verdict(lines[:index] + lines[index + 1 :])["found"] == [
        (SHOWDOWN, "ledger"),
        (0, "signature"),
    ]
    rewrite(lines, index, lambda entry: setattr(entry, "entry_id", 99))
    assert verdict(lines)["found"] == [(0, "signature")]


def test_a_changed_manifest(lines, verdict):
    rewrite(lines, -1, lambda manifest: setattr(manifest.selection, "table_id", table_id(1)))
    assert verdict(lines)["found"] == [(0, "signature")]


def test_a_forgery_under_another_key_passes_only_without_a_trusted_key(audit, save, verdict):
    forged = list(export_lines(honest_logs(), signer=STRANGER))
    assert verdict(forged)["found"] == [(0, "signature")]
    untrusting = audit("verify", save(forged))
    assert untrusting.exit_code == 0
    assert "without --key" in untrusting.stdout


def test_a_signature_made_as_a_receipt_does_not_pass_for_the_manifests(lines, verdict):
    encoded = base64.b64decode(json.loads(lines[-1])["manifest"]["bytes"])
    lines[-1] = write_line("manifest", encoded, OPERATOR.sign(receipt_payload(EPOCH, encoded)))
    assert verdict(lines)["found"] == [(0, "signature")]


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(1, len(HONEST) - 1), st.integers(0, 10_000), st.integers(1, 255))
def test_any_changed_byte_fails_without_a_traceback(verdict, index, place, mask):
    lines = list(HONEST)
    ((kind, body),) = json.loads(lines[index]).items()
    encoded = bytearray(base64.b64decode(body["bytes"]))
    encoded[place % len(encoded)] ^= mask
    lines[index] = write_line(kind, bytes(encoded), base64.b64decode(body.get("signature", "")))
    assert not verdict(lines)["sound"]


@settings(max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(HONEST) - 1), st.integers(0, 10_000), st.sampled_from('{}[]",:\\7é\0'))
def test_any_character_put_in_fails_without_a_traceback(verdict, index, place, character):
    lines = list(HONEST)
    place %= len(lines[index])
    lines[index] = lines[index][:place] + character + lines[index][place:]
    assert not verdict(lines)["sound"]
