version: 1
repair:
  - cause: rollout.host-port-deadlock
    namespaces: [openshift-dns]
    when: always
    grace: 1m30s
    perHour: 6
  - cause: rollout.host-port-deadlock
    namespaces: ["openshift-*"]
