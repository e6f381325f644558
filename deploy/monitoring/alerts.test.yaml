rule_files: [rules.yaml]
tests:
  - name: a root cause is named, louder during an upgrade; a warning is not
    interval: 1m
    input_series:
      - {series: 'unstick_findings{cause="etcd.no-space",role="root"}', values: 1+0x60}
      - {series: 'unstick_findings{cause="mcp.paused",role="warning"}', values: 1+0x60}
      - {series: unstick_upgrading, values: 1+0x20 0+0x40}
      - {series: unstick_last_evaluation_timestamp_seconds, values: 0+60x60}
    alert_rule_test:
      - eval_time: 16m
        alertname: UnstickUpgradeStuck
        exp_alerts:
          - exp_labels: {severity: critical, cause: etcd.no-space}
            exp_annotations:
              summary: "The upgrade is stuck. Root cause: etcd.no-space."
              description: Run `unstick diagnose` for the object, the proof and the repair of etcd.no-space.
    promql_expr_test:
      - {eval_time: 10m, expr: 'ALERTS{alertstate="firing"}', exp_samples: []}
      - eval_time: 40m
        expr: count by (alertname) (ALERTS)
        exp_samples: [{labels: '{alertname="UnstickRootCause"}', value: 1}]

  - name: failed and withheld repairs alert; an opt-out does not
    interval: 1m
    input_series:
      - {series: 'unstick_repairs_total{cause="a",result="failed"}', values: 0 0 1+0x20}
      - {series: 'unstick_repairs_total{cause="b",result="repaired"}', values: 0 0 1+0x20}
      - {series: 'unstick_repairs_withheld{cause="c",reason="failed-twice"}', values: 1+0x20}
      - {series: 'unstick_repairs_withheld{cause="d",reason="budget"}', values: 1+0x20}
      - {series: 'unstick_repairs_withheld{cause="e",reason="opted-out"}', values: 1+0x20}
      - {series: unstick_last_evaluation_timestamp_seconds, values: 0+60x20}
    promql_expr_test:
      - eval_time: 12m
        expr: count by (alertname, cause) (ALERTS{alertstate="firing"})
        exp_samples:
          - {labels: '{alertname="UnstickRepairFailed",cause="a"}', value: 1}
          - {labels: '{alertname="UnstickRepairAbandoned",cause="c"}', value: 1}
          - {labels: '{alertname="UnstickRepairWithheld",cause="d"}', value: 1}

  - name: a reboot is no alert, but lasting blindness is
    interval: 1m
    input_series:
      - {series: unstick_last_evaluation_timestamp_seconds, values: 0+0x30}
    promql_expr_test:
      - {eval_time: 15m, expr: 'ALERTS{alertstate="firing"}', exp_samples: []}
      - eval_time: 25m
        expr: count by (alertname) (ALERTS{alertstate="firing"})
        exp_samples: [{labels: '{alertname="UnstickBlind"}', value: 1}]
