"""Our verifier refuses what the vectors say that every verifier must, and passes the rest."""

import gzip
import json
import re

import pytest

from paigow_api.tree.notes import Key
from paigow_api.v1.events_pb2 import Event
from paigow_tools.audit.checks.verify import verify
from paigow_tools.audit.findings import Rule, Unreadable
from paigow_tools.audit.format.receipts_file import read_receipts
from tests.support.checkout import ROOT, TESTS

VECTORS = json.loads((TESTS / "vectors/must-fail.json").read_text())
CUT = json.loads((TESTS / "vectors/cut.json").read_text())
LINES = (
    gzip.decompress((TESTS / "vectors/must-fail-lines.jsonl.gz").read_bytes()).decode().splitlines()
)
KEYS = [bytes.fromhex(VECTORS["public_key"])]
SPECIFICATION = (ROOT / "docs/log-format.md").read_text()
OF_ARCHIVES = (ROOT / "docs/archive-format.md").read_text()


@pytest.fixture
def findings(save):
    def run(case):
        export = "export" in case and save(LINES[number] for number in case["export"])
        kept = "receipts_file" in case and save(json.dumps(case["receipts_file"]), "kept.json")
        receipts = read_receipts(kept) if export and kept else None
        witnesses = [Key.parse(case["witness"])] if "witness" in case else []
        earlier = case.get("earlier_checkpoint") or [
            LINES[n] for n in case.get("earlier_export", ())
        ]
        extends = save(earlier, "earlier") if earlier else None
        verdict = verify(
            export or kept,
            keys=KEYS,
            receipts=receipts,
            witnesses=witnesses,
            extends=extends,
            jobs=1,
        )
        return [(each.rule, each.table, each.seq) for each in verdict.tally.findings]

    return run


def test_each_forgery_breaks_its_own_rule_at_its_own_place_and_nothing_else(findings):
    cases = VECTORS["must_fail"]
    found = {case["name"]: findings(case) for case in cases}
    assert len(found) == len(cases)
    assert found == {case["name"]: [(case["rule"], case["table"], case["seq"])] for case in cases}


def test_what_only_looks_like_a_forgery_passes(findings):
    found = {case["name"]: findings(case) for case in VECTORS["must_pass"]}
    assert found
    assert found == {name: [] for name in found}


@pytest.mark.parametrize("case", VECTORS["must_stop"], ids=lambda case: case["name"])
def test_what_is_from_a_later_release_gets_no_verdict(findings, case):
    with pytest.raises(Unreadable, match="upgrade paigow"):
        findings(case)


def test_every_rule_is_specified_and_has_a_vector_in_each_section_that_names_it():
    def rules_in(text):
        return set(re.findall(r"\*\*([a-z-]+)\*\*", text))

    cases = VECTORS["must_fail"]
    of_logs, of_receipts = SPECIFICATION.split("## A player's receipts")
    assert rules_in(SPECIFICATION) | rules_in(OF_ARCHIVES) == set(Rule)
    assert rules_in(of_logs) == {case["rule"] for case in cases if "receipts_file" not in case}
    in_tables = rules_in("".join(re.findall(r"^\| \*\*.*?\|", of_receipts, re.MULTILINE)))
    assert in_tables <= {case["rule"] for case in cases if "receipts_file" in case}


def test_every_kind_of_event_is_forged_in_some_vector():
    events = [json.loads(line).get("event") for line in LINES]
    forged = {
        member
        for case in VECTORS["must_fail"]
        for number in case.get("export", ())
        if (event := events[number]) and event["seq"] == case["seq"]
        for member in event
    }
    assert {field.name for field in Event.DESCRIPTOR.oneofs_by_name["kind"].fields} <= forged


def test_the_cuts_vectors_verify_with_one_miss(verdict):
    kept = json.dumps(CUT["receipts_file"])
    for said in (verdict(CUT["export"], receipts=kept), verdict(kept)):
        assert (said["sound"], said["receipts"], said["witnessed_entropy"]) == (True, 2, 1)
        assert said["cut"]["missed_cuts"]["count"] == 1
        assert said["cut"]["rounds_no_person_cut"]["count"] == 0


def test_the_shuffles_page_quotes_the_cuts_vectors():
    page = (ROOT / "docs/shuffle.md").read_text()
    assert all(value in page for value in CUT["commitments"][0].values())
