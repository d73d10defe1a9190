# Each alert has a runbook under its name in docs/monitoring.md.
groups:
  - name: paigow
    rules:
      - alert: PaigowLedgerUnbalanced
        expr: max by (namespace) (abs(paigow_ledger_total_chips)) > 0
        labels: { severity: critical }
        annotations:
          summary: The ledger does not sum to zero.
          runbook: docs/monitoring.md#paigowledgerunbalanced
      - alert: PaigowTableQuarantined
        expr: max by (namespace, consumer) (paigow_quarantined_tables) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A table waits for an operator.
          runbook: docs/monitoring.md#paigowtablequarantined
      - alert: PaigowServiceDown
        expr: >-
          absent(paigow_service_info{service="gateway"})
          or absent(paigow_service_info{service="lobby"})
          or absent(paigow_service_info{service="table"})
          or absent(paigow_service_info{service="settlement"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: A service has no replica that answers.
          runbook: docs/monitoring.md#paigowservicedown
      - alert: PaigowShardsUnowned
        expr: sum by (namespace) (paigow_shards_held) < 64
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Some tables have no replica to play on.
          runbook: docs/monitoring.md#paigowshardsunowned
      - alert: PaigowCommitsFailing
        expr: sum by (namespace) (rate(paigow_commit_failures_total[2m])) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: The table service cannot write its log.
          runbook: docs/monitoring.md#paigowcommitsfailing
      - alert: PaigowCheckpointsStopped
        expr: >-
          max by (namespace) (paigow_tree_stopped) > 0
          or max by (namespace) (paigow_tree_lag_seconds) > 60
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: New rounds are not getting into a signed checkpoint.
          runbook: docs/monitoring.md#paigowcheckpointsstopped
      - alert: PaigowWitnessFailing
        expr: max by (namespace, witness) (paigow_witness_failing) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A witness is down, slow or refusing.
          runbook: docs/monitoring.md#paigowwitnessfailing
      - alert: PaigowFollowerFinding
        expr: max by (namespace) (paigow_follow_notices{kind="finding"}) > 0
        labels: { severity: critical }
        annotations:
          summary: The follower has found a broken rule in the log, the tree or the ledger.
          runbook: docs/monitoring.md#paigowfollowerfinding
      - alert: PaigowFollowerNotice
        expr: max by (namespace, kind) (paigow_follow_notices{kind!="finding"}) > 0
        labels: { severity: warning }
        annotations:
          summary: The follower has seen a restore, or names a suspect.
          runbook: docs/monitoring.md#paigowfollowernotice
      - alert: PaigowFollowerBehind
        expr: >-
          max by (namespace) (paigow_follow_lag_seconds) > 120
          or max by (namespace) (paigow_follow_overdue_tables) > 0
          or max by (namespace) (paigow_follow_uncosigned) > 0
          or max by (namespace) (up{job=~".*paigow.*", container="follow"}) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The follower cannot vouch for recent play.
          runbook: docs/monitoring.md#paigowfollowerbehind
      - alert: PaigowCallsFailing
        expr: >-
          sum by (namespace) (
            rate(paigow_refusals_total{reason=~"INTERNAL|UNAVAILABLE|OVERLOADED"}[5m])
          ) / sum by (namespace) (rate(paigow_call_seconds_count[5m])) > 0.01
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of calls fail through no fault of the caller.
          runbook: docs/monitoring.md#paigowcallsfailing
      - alert: PaigowSubmitSlow
        expr: >-
          histogram_quantile(0.99, sum by (namespace, le) (
            rate(paigow_call_seconds_bucket{method="Submit"}[5m])
          )) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One Submit in a hundred takes over 250 ms.
          runbook: docs/monitoring.md#paigowsubmitslow
      - alert: PaigowRelayLagging
        expr: max by (namespace) (paigow_relay_lag_seconds) > 60
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: Events are not reaching Kafka.
          runbook: docs/monitoring.md#paigowrelaylagging
      - alert: PaigowConsumerLagging
        expr: max by (namespace, consumer) (paigow_feed_lag_seconds) > 60
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: A consumer is over a minute behind the log.
          runbook: docs/monitoring.md#paigowconsumerlagging
      - alert: PaigowKafkaBypassed
        expr: >-
          sum by (namespace) (rate(paigow_feed_events_total{via="log"}[10m]))
          > sum by (namespace) (rate(paigow_feed_events_total{via="kafka"}[10m]))
          and sum by (namespace) (rate(paigow_relay_events_total[10m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Events reach Kafka, but consumers take most of them from the log.
          runbook: docs/monitoring.md#paigowkafkabypassed
      - alert: PaigowMetricsStale
        expr: max by (namespace) (paigow_metrics_stale) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Lag, quarantine and the ledger's total cannot be read.
          runbook: docs/monitoring.md#paigowmetricsstale
      - alert: PaigowBackupLate
        expr: >-
          max by (namespace) (
            paigow_backup_age_seconds > (paigow_backup_max_age_seconds > 0)
          )
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: The last good backup is too old, or there has never been one.
          runbook: docs/monitoring.md#paigowbackuplate
      - alert: PaigowArchiverLate
        expr: >-
          max by (namespace) (
            paigow_archive_age_seconds > (paigow_archive_max_age_seconds > 0)
          )
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The archiver has not finished a pass for too long.
          runbook: docs/monitoring.md#paigowarchiverlate
