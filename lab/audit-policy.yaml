# Every request but those of the control plane and the simulated kubelets.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: None
    users: [system:apiserver, system:kube-controller-manager, system:kube-scheduler, lab-kubelets]
  - level: None
    userGroups: [system:serviceaccounts:kube-system]
  - level: Metadata
