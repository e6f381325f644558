# Diagnoses a volume of dumps in four shards. Each pod leaves its results in one state file, from
# which it resumes if it is restarted. To change the number of shards, change all three fours.
apiVersion: batch/v1
kind: Job
metadata:
  name: unstick-fleet
  labels:
    app.kubernetes.io/name: unstick-fleet
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 3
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
        - name: fleet
          image: localhost/unstick:0.1.0
          args:
            - fleet
            - --each=/dumps
            - --shard=$(JOB_COMPLETION_INDEX)/4
            - --state=/results/shard-$(JOB_COMPLETION_INDEX).jsonl
            - --jobs=2
            - --exit-zero
          resources:
            requests: {cpu: "2", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: dumps, mountPath: /dumps, readOnly: true}
            - {name: results, mountPath: /results}
      volumes:
        - name: dumps
          persistentVolumeClaim: {claimName: unstick-dumps, readOnly: true}
        - name: results
          persistentVolumeClaim: {claimName: unstick-results}
