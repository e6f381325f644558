version: 1
repair:
  - cause: rollout.host-port-deadlock
    namespaces: ["openshift-*", kube-system]
    when: upgrading
    grace: 5m
    perHour: 3
  - cause: rollout.anti-affinity-deadlock
    namespaces: ["openshift-*", kube-system]
    when: upgrading
    grace: 5m
    perHour: 3
