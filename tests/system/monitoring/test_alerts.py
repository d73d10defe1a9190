import subprocess

import yaml

from tests.support.checkout import ROOT

ALERTS = ROOT / "deploy/helm/paigow/monitoring/alerts.yml"
RULES = {rule["alert"]: rule for rule in yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]}

# One sample a minute, in promtool's notation.
HEALTHY = {
    **{
        f'paigow_service_info{{service="{name}"}}': "1x30"
        for name in ("gateway", "lobby", "table", "settlement")
    },
    "paigow_ledger_total_chips": "0x30",
    'paigow_quarantined_tables{consumer="settlement"}': "0x30",
    # A replica restarts, and the other takes over a minute later.
    'paigow_shards_held{instance="a"}': "32x10 0x19",
    'paigow_shards_held{instance="b"}': "32x11 64x18",
    "paigow_commit_failures_total": "0x10 3x19",
    'paigow_refusals_total{reason="FOUL"}': "0+500x30",
    'paigow_refusals_total{reason="UNAVAILABLE"}': "0x10 200x19",
    "paigow_call_seconds_count": "0+1000x30",
    'paigow_call_seconds_bucket{method="Submit",le="0.1"}': "0+999x30",
    'paigow_call_seconds_bucket{method="Submit",le="1"}': "0+1000x30",
    'paigow_call_seconds_bucket{method="Submit",le="+Inf"}': "0+1000x30",
    "paigow_relay_lag_seconds": "0.2x30",
    "paigow_relay_events_total": "0+1000x30",
    'paigow_feed_lag_seconds{consumer="settlement"}': "0x10 90 0x18",
    'paigow_feed_events_total{via="kafka"}': "0+990x30",
    'paigow_feed_events_total{via="log"}': "0+10x30",
    "paigow_metrics_stale": "0x10 1 0x18",
    # A daily backup is a little overdue, and then done. No archiver is scheduled.
    "paigow_backup_age_seconds": "90000+60x20 0+60x9",
    "paigow_backup_max_age_seconds": "129600x30",
    "paigow_archive_age_seconds": "9000x30",
    "paigow_archive_max_age_seconds": "0x30",
}
TROUBLES = {
    "PaigowLedgerUnbalanced": {"paigow_ledger_total_chips": "0x25 -1x4"},
    "PaigowTableQuarantined": {'paigow_quarantined_tables{consumer="settlement"}': "0x25 1x4"},
    "PaigowServiceDown": {'paigow_service_info{service="lobby"}': "1x20 stale"},
    "PaigowShardsUnowned": {'paigow_shards_held{instance="b"}': "32x30"},
    "PaigowCommitsFailing": {"paigow_commit_failures_total": "0+5x30"},
    "PaigowCheckpointsStopped": {"paigow_tree_lag_seconds": "0+60x30"},
    "PaigowWitnessFailing": {'paigow_witness_failing{witness="w"}': "1x30"},
    "PaigowFollowerFinding": {'paigow_follow_notices{kind="finding"}': "0x25 1x4"},
    "PaigowFollowerNotice": {'paigow_follow_notices{kind="suspect"}': "0x25 1x4"},
    "PaigowFollowerBehind": {"paigow_follow_lag_seconds": "0+60x30"},
    "PaigowCallsFailing": {'paigow_refusals_total{reason="UNAVAILABLE"}': "0+20x30"},
    "PaigowSubmitSlow": {'paigow_call_seconds_bucket{method="Submit",le="0.1"}': "0+900x30"},
    "PaigowRelayLagging": {"paigow_relay_lag_seconds": "0+60x30"},
    "PaigowConsumerLagging": {'paigow_feed_lag_seconds{consumer="settlement"}': "0+60x30"},
    "PaigowKafkaBypassed": {'paigow_feed_events_total{via="kafka"}': "0x30"},
    "PaigowMetricsStale": {"paigow_metrics_stale": "1x30"},
    "PaigowBackupLate": {"paigow_backup_age_seconds": "129600+60x30"},
    "PaigowArchiverLate": {"paigow_archive_max_age_seconds": "7200x30"},
}
FOLLOWER = {
    'paigow_follow_notices{kind="finding"}': "0x30",
    "paigow_follow_lag_seconds": "1x10 60+60x4 1x14",
    "paigow_follow_overdue_tables": "0x15 1 0x13",
    'paigow_follow_uncosigned{witness="w"}': "0x10 1x3 0x15",
    'up{job="paigow",container="follow"}': "1x20 0 1x8",
}
FOLLOWER_BEHIND = {
    "paigow_follow_overdue_tables": "1x30",
    'paigow_follow_uncosigned{witness="w"}': "1x30",
    'up{job="paigow",container="follow"}': "0x30",
}


def case(series, fired):
    """In half an hour of `series`, exactly the alerts in `fired` ever fire."""
    firing = 'group by (alertname) (count_over_time(ALERTS{alertstate="firing"}[30m]))'
    samples = [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in fired]
    return {
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "interval": "1m",
        "promql_expr_test": [{"expr": firing, "eval_time": "30m", "exp_samples": samples}],
    }


def test_each_trouble_fires_its_own_alert_and_a_restart_fires_none(prometheus_installed, tmp_path):
    assert TROUBLES.keys() == RULES.keys()
    cases = [case(HEALTHY, []), *(case(HEALTHY | s, [name]) for name, s in TROUBLES.items())]
    cases.append(case(HEALTHY | FOLLOWER, []))
    cases += [case(HEALTHY | {k: v}, ["PaigowFollowerBehind"]) for k, v in FOLLOWER_BEHIND.items()]
    plan = tmp_path / "alerts_test.yml"
    plan.write_text(yaml.safe_dump({"rule_files": [str(ALERTS)], "tests": cases}))
    run = subprocess.run(["promtool", "test", "rules", plan], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_each_alert_has_its_runbook():
    manual = (ROOT / "docs/monitoring.md").read_text()
    for name, rule in RULES.items():
        assert rule["annotations"]["runbook"] == f"docs/monitoring.md#{name.lower()}"
        assert f"\n### {name}\n" in manual
