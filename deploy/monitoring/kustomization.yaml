# Apart from the base, since only a cluster with the Prometheus operator has these kinds.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: unstick
resources:
  - pod-monitor.yaml
  - alerts.yaml
