# Prints the whole fleet's report to its log. It fails only if a shard is missing or unfinished.
apiVersion: batch/v1
kind: Job
metadata:
  name: unstick-fleet-merge
  labels:
    app.kubernetes.io/name: unstick-fleet
spec:
  backoffLimit: 0
  template:
    metadata:
      labels:
        app.kubernetes.io/name: unstick-fleet
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: merge
          image: localhost/unstick:0.1.0
          args: [fleet, --merge, /results, --exit-zero]
          resources:
            requests: {cpu: 100m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: results, mountPath: /results, readOnly: true}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: unstick-results, readOnly: true}
