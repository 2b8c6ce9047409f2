# For `promtool test rules`. In each test, instance "bad" must fire the alert,
# and "good" comes close and must not.
rule_files: [../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="isosignd", instance="bad"}', values: 1 0 0 0}
      - {series: 'up{job="isosignd", instance="good"}', values: 1 1 0 1}
      - {series: 'up{job="other", instance="good"}', values: 0 0 0 0}
    alert_rule_test:
      - alertname: IsosignDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, job: isosignd, instance: bad}
            exp_annotations: {summary: bad does not answer. Look for start_failed in its log.}

  - interval: 1m
    input_series:
      # The first fault of its kind, at 20m; a later one; and a caller's mistakes.
      - {series: 'isosign_requests_total{instance="bad", code="DATA_LOSS"}', values: _x20 1+0x30}
      - {series: 'isosign_requests_total{instance="bad", code="INTERNAL"}', values: 1+0x19 2+0x30}
      - {series: 'isosign_requests_total{instance="good", code="INTERNAL"}', values: 1+0x50}
      - {series: 'isosign_requests_total{instance="good", code="NOT_FOUND"}', values: 0+9x50}
    alert_rule_test:
      - alertname: IsosignFault
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad, code: DATA_LOSS}
            exp_annotations: {summary: bad failed a call with DATA_LOSS. Look for call_failed in its log.}
          - exp_labels: {severity: critical, instance: bad, code: INTERNAL}
            exp_annotations: {summary: bad failed a call with INTERNAL. Look for call_failed in its log.}
      - {alertname: IsosignFault, eval_time: 36m}

  - interval: 1m
    input_series:
      - {series: 'isosign_requests_total{instance="bad", code="OK"}', values: 0+980x10}
      - {series: 'isosign_requests_total{instance="bad", code="RESOURCE_EXHAUSTED"}', values: 0+20x10}
      - {series: 'isosign_refusals_total{instance="bad", reason="queue_full"}', values: 0+20x10}
      - {series: 'isosign_refusals_total{instance="bad", reason="deadline"}', values: 0+0x10}
      - {series: 'isosign_requests_total{instance="good", code="OK"}', values: 0+1000x10}
      - {series: 'isosign_refusals_total{instance="good", reason="queue_full"}', values: 0+9x10}
    alert_rule_test:
      - {alertname: IsosignRefusingCalls, eval_time: 4m}
      - alertname: IsosignRefusingCalls
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad, reason: queue_full}
            exp_annotations: {summary: bad refuses 2% of calls for queue_full.}

  - interval: 1m
    input_series:
      - {series: 'isosign_queued_work_seconds{instance="bad"}', values: 40+0x5}
      - {series: 'isosign_workers{instance="bad"}', values: 2+0x5}
      - {series: 'isosign_queued_work_seconds{instance="good"}', values: 40+0x5}
      - {series: 'isosign_workers{instance="good"}', values: 3+0x5}
    alert_rule_test:
      - {alertname: IsosignBacklog, eval_time: 4m}
      - alertname: IsosignBacklog
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: bad has 20s of work queued for each worker.}

  - interval: 1m
    input_series:
      - {series: 'process_resident_memory_bytes{job="isosignd", instance="bad"}', values: 537919488+0x10}
      - {series: 'process_resident_memory_bytes{job="isosignd", instance="good"}', values: 536870912+0x10}
      - {series: 'process_resident_memory_bytes{job="other", instance="good"}', values: 999999999+0x10}
    alert_rule_test:
      - {alertname: IsosignMemoryHigh, eval_time: 9m}
      - alertname: IsosignMemoryHigh
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, job: isosignd, instance: bad}
            exp_annotations: {summary: bad holds 513 MiB.}

  - interval: 1m
    input_series:
      # 13 and 15 days after the test's clock starts.
      - {series: 'isosign_tls_certificate_expiry_timestamp_seconds{instance="bad"}', values: 1123200+0x1}
      - {series: 'isosign_tls_certificate_expiry_timestamp_seconds{instance="good"}', values: 1296000+0x1}
    alert_rule_test:
      - alertname: IsosignCertificateExpiring
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad}
            exp_annotations: {summary: The certificate of bad has 13 days left.}

  - interval: 1m
    input_series:
      - {series: 'isosign_tls_loads_total{instance="bad", result="failed"}', values: 0 1+0x20}
      - {series: 'isosign_tls_loads_total{instance="good", result="ok"}', values: 0 1+0x20}
    alert_rule_test:
      - alertname: IsosignTlsReloadFailed
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad, result: failed}
            exp_annotations: {summary: bad refused new TLS files. Look for tls_reload_failed in its log.}
      - {alertname: IsosignTlsReloadFailed, eval_time: 17m}

  - interval: 1m
    input_series:
      - {series: 'isosign_tls_rejections_total{instance="bad", reason="expiry"}', values: 0+1x11}
      - {series: 'isosign_tls_rejections_total{instance="good", reason="trust"}', values: 0+0x8 5+0x2}
    alert_rule_test:
      - alertname: IsosignCallersRejected
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad, reason: expiry}
            exp_annotations: {summary: bad keeps rejecting callers' certificates for expiry.}

  - interval: 1m
    input_series:
      - {series: 'isosign_request_items_total{instance="bad", code="DATA_LOSS"}', values: _x20 1+0x30}
      - {series: 'isosign_request_items_total{instance="bad", code="INTERNAL"}', values: 1+0x19 2+0x30}
      - {series: 'isosign_request_items_total{instance="good", code="INTERNAL"}', values: 1+0x50}
      - {series: 'isosign_request_items_total{instance="good", code="NOT_FOUND"}', values: 0+9x50}
    alert_rule_test:
      - alertname: IsosignBatchItemFault
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad, code: DATA_LOSS}
            exp_annotations: {summary: bad failed an item of a batch with DATA_LOSS.}
          - exp_labels: {severity: critical, instance: bad, code: INTERNAL}
            exp_annotations: {summary: bad failed an item of a batch with INTERNAL.}
      - {alertname: IsosignBatchItemFault, eval_time: 36m}

  - interval: 1m
    input_series:
      - {series: 'isosign_store_up{instance="bad"}', values: 1 0 0}
      - {series: 'isosign_store_up{instance="good"}', values: 1 1 0}
    alert_rule_test:
      - alertname: IsosignStoreDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad}
            exp_annotations: {summary: "bad cannot use its store, and fails every call that names a key."}

  - interval: 1m
    input_series:
      - {series: 'isosign_audit_lines_total{instance="bad", result="failed"}', values: 0 1+0x10}
      - {series: 'isosign_audit_lines_total{instance="good", result="ok"}', values: 0+9x10}
    alert_rule_test:
      - alertname: IsosignAuditFailing
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: critical, instance: bad, result: failed}
            exp_annotations: {summary: "bad fails calls that it cannot audit. Is the disk full?"}
      - {alertname: IsosignAuditFailing, eval_time: 7m}

  - interval: 5m
    input_series:
      # Backups at 2h and at 4h. The second came from a replica that then restarted,
      # and the service "gone" was removed.
      - {series: 'isosign_last_backup_timestamp_seconds{service="bad"}', values: 0x23 7200x320}
      - {series: 'isosign_last_backup_timestamp_seconds{service="never"}', values: 0x344}
      - {series: 'isosign_last_backup_timestamp_seconds{service="good", instance="1"}', values: 0x47 14400 0x295}
      - {series: 'isosign_last_backup_timestamp_seconds{service="good", instance="2"}', values: 0x344}
      - {series: 'isosign_last_backup_timestamp_seconds{service="gone"}', values: 0x5}
      - {series: 'up{service="bad"}', values: 1x344}
      - {series: 'up{service="never"}', values: 1x344}
      - {series: 'up{service="good"}', values: 1x344}
    alert_rule_test:
      - alertname: IsosignBackupOverdue
        eval_time: 28h
        exp_alerts:
          - exp_labels: {severity: warning, service: bad}
            exp_annotations: {summary: The store of bad has had no backup in the last day.}
          - exp_labels: {severity: warning, service: never}
            exp_annotations: {summary: The store of never has had no backup in the last day.}

  - interval: 1m
    input_series:
      - {series: 'isosign_key_changes_total{instance="bad", change="destroy_scheduled"}', values: 0 1+0x70}
      - {series: 'isosign_key_changes_total{instance="good", change="rotated"}', values: 0 1+0x70}
    alert_rule_test:
      - alertname: IsosignDestructionScheduled
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad, change: destroy_scheduled}
            exp_annotations: {summary: "bad was told to destroy a key version. Its audit log says which, and by whom."}
      - {alertname: IsosignDestructionScheduled, eval_time: 62m}

  - interval: 1m
    input_series:
      - {series: 'isosign_policy_loads_total{instance="bad", result="failed"}', values: 0 1+0x20}
      - {series: 'isosign_policy_loads_total{instance="good", result="ok"}', values: 0 1+0x20}
    alert_rule_test:
      - alertname: IsosignPolicyReloadFailed
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: warning, instance: bad, result: failed}
            exp_annotations: {summary: bad keeps its old policy. Look for policy_reload_failed in its log.}
      - {alertname: IsosignPolicyReloadFailed, eval_time: 17m}
