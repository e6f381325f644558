apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: unstick
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: unstick
  podMetricsEndpoints:
    - port: metrics
      interval: 30s
