apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: unstick
spec:
  groups:
    - name: unstick
      rules:
        - alert: UnstickUpgradeStuck
          expr: max by (cause) (unstick_findings{role="root"}) > 0 and on () max(unstick_upgrading) == 1
          for: 15m
          labels: {severity: critical}
          annotations:
            summary: "The upgrade is stuck. Root cause: {{ $labels.cause }}."
            description: "Run `unstick diagnose` for the object, the proof and the repair of {{ $labels.cause }}."
        - alert: UnstickRootCause
          expr: max by (cause) (unstick_findings{role="root"}) > 0 unless on () max(unstick_upgrading) == 1
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "The cluster has a fault. Root cause: {{ $labels.cause }}."
            description: "Run `unstick diagnose` for the object, the proof and the repair of {{ $labels.cause }}."
        - alert: UnstickRepairFailed
          expr: sum by (cause) (increase(unstick_repairs_total{result="failed"}[1h])) > 0
          labels: {severity: critical}
          annotations:
            summary: "A repair of {{ $labels.cause }} failed."
            description: "`unstick fix --history` says what was changed, and whether service was restored."
        - alert: UnstickRepairAbandoned
          expr: max by (cause, reason) (unstick_repairs_withheld{reason=~"failed-twice|needs-person"}) > 0
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.cause }} will not be repaired without a person ({{ $labels.reason }})."
            description: "`unstick fix --dry-run` shows the plan and why it needs consent."
        - alert: UnstickRepairWithheld
          expr: max by (cause, reason) (unstick_repairs_withheld{reason=~"budget|refused"}) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.cause }} is not being repaired ({{ $labels.reason }})."
            description: "The object's RepairWithheld Event says why."
        - alert: UnstickBlind
          expr: time() - max(unstick_last_evaluation_timestamp_seconds) > 300 or absent(unstick_last_evaluation_timestamp_seconds)
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "unstick has no current view of the cluster, so it repairs and reports nothing."
            description: "Read its log: `kubectl -n unstick logs deployment/unstick`."
