# The only change that a rollout repair makes is to the size of a ReplicaSet. It cannot alter what
# a pod runs, or with which rights.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: unstick-repair
rules:
  - apiGroups: [apps]
    resources: [replicasets/scale]
    verbs: [get, patch]
  # To check that the new pod's volumes can follow it.
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: unstick-repair
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: unstick-repair}
subjects:
  - {kind: ServiceAccount, name: unstick, namespace: unstick}
---
# The journal and the Lease. RBAC cannot limit `create` to a name.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: unstick-journal
  namespace: unstick
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [create]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [unstick-journal]
    verbs: [get, patch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [unstick-repair]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: unstick-journal
  namespace: unstick
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: unstick-journal}
subjects:
  - {kind: ServiceAccount, name: unstick, namespace: unstick}
