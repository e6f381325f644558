# release/build fills in the words between at signs.
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: unstick
spec:
  version: "v@VERSION@"
  shortDescription: Find why a cluster upgrade is stuck
  description: |
    Names the root cause of a stuck OpenShift or Kubernetes upgrade, with its
    proof, its effects and its repair. Reads the current cluster, pasted
    output, or a dump.
  platforms:
    - selector:
        matchLabels:
          os: linux
          arch: "@ARCH@"
      uri: "@URL@/@NAME@.tar.gz"
      sha256: "@SHA256@"
      files:
        - from: "@NAME@/bin/unstick"
          to: .
        - from: "@NAME@/share/doc/unstick/LICENSE"
          to: .
      bin: unstick
