# It must never block a drain, so it has no budget, no volume of its own and no host port.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: unstick
  namespace: unstick
  labels:
    app.kubernetes.io/name: unstick
spec:
  replicas: 1
  # A pod is unready while the API server is away, and must be replaceable all the same.
  strategy:
    rollingUpdate: {maxUnavailable: 1, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: unstick
  template:
    metadata:
      labels:
        app.kubernetes.io/name: unstick
    spec:
      serviceAccountName: unstick
      terminationGracePeriodSeconds: 10
      nodeSelector:
        kubernetes.io/os: linux
      tolerations:
        - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule, operator: Exists}
        - {key: node-role.kubernetes.io/master, effect: NoSchedule, operator: Exists}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: watch
          image: localhost/unstick:0.1.0
          args: [watch, --address=$(POD_IP)]
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
          ports:
            - {name: metrics, containerPort: 8080}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 10m, memory: 100Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
