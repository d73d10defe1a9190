import json
import subprocess
import sys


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
