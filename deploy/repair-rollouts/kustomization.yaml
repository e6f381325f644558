# The base, allowed to finish deadlocked rollouts in platform namespaces during an upgrade.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
  - rbac.yaml
# The name gets a hash of the content, so a changed policy restarts the pod.
configMapGenerator:
  - name: unstick-policy
    namespace: unstick
    files: [policy.yaml]
patches:
  - target: {kind: Deployment, name: unstick}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --policy=/etc/unstick/policy.yaml
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts
        value: [{name: policy, mountPath: /etc/unstick, readOnly: true}]
      - op: add
        path: /spec/template/spec/volumes
        value: [{name: policy, configMap: {name: unstick-policy}}]
