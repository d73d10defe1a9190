import json
import subprocess
import sys

from paigow_tools.audit.checks.verify import verify


def demo(*arguments):
    command = [sys.executable, "-m", "paigow_tools", "demo", *arguments]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def test_bots_play_through_a_crash_on_kafka_and_every_wallet_matches(kafka_bootstrap):
    report = json.loads(demo("--players", "6", "--rounds", "20", "--json"))
    assert (report["bus"], report["rounds_played"], report["rounds_settled"]) == ("kafka", 20, 20)
    assert report["rebuilt_identical"] is report["wallets_match"] is True
    assert (report["killed_in_round"], report["snapshots_deleted"]) == (10, 1)
    assert report["events_via_kafka"] > 0
    assert sum(player["wallet"] for player in report["players"]) == 600_000


def test_without_json_it_tells_the_story():
    story = demo("--players", "2", "--rounds", "1", "--bus", "direct")
    assert "Round 1 (" in story
    assert "rebuilt the same table" in story
    assert "Settled 1 of 1 rounds" in story


def test_a_tournament_outlives_each_service_and_its_export_verifies(tmp_path):
    export = tmp_path / "cup.jsonl"
    asked = "--tournament", "--players", "8", "--rounds", "3", "--bus", "direct"
    report = json.loads(demo(*asked, "--json", "--export", str(export)))
    assert {each["service"] for each in report["killed"]} == {"lobby", "table", "settlement"}
    standings = report["standings"]
    assert [(each["rounds"], each["own_hands"]) for each in standings] == [(3, 3)] * 8
    assert [each["wallet"] - each["prize"] for each in standings] == [99_000] * 8
    assert (sum(each["prize"] for each in standings), report["ledger_total"]) == (8000, 0)
    verdict = verify(export, jobs=1)
    assert (verdict.tally.findings, verdict.tally.counts["tournaments"]) == ([], 1)
    assert not {"unmatched_scores", "unmatched_tables"} & verdict.unchecked.keys()
