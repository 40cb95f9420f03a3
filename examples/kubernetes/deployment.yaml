# Runs the scheduled jobs and the streams of the ConfigMap dq-rules, and serves the dashboard. The Secret dq holds DQ_TOKEN.
# The rules' folder is read-only, so each job must put its history and its checkpoint under /state or on a server.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: dq
spec:
  # Only one process can hold a job's checkpoint.
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app: dq}}
  template:
    metadata: {labels: {app: dq}}
    spec:
      securityContext: {fsGroup: 10001}
      terminationGracePeriodSeconds: 120
      containers:
        - name: dq
          image: registry.example.com/dq:0.1.0
          args: [serve, /rules, --host, 0.0.0.0, --memory, 512MB]
          envFrom: [{secretRef: {name: dq}}]
          ports: [{containerPort: 8080}]
          livenessProbe: {httpGet: {path: /health, port: 8080}, initialDelaySeconds: 30}
          resources: {requests: {cpu: "1", memory: 3Gi}, limits: {memory: 3Gi}}
          securityContext: {runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false}
          volumeMounts:
            - {name: rules, mountPath: /rules}
            - {name: state, mountPath: /state}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: rules, configMap: {name: dq-rules}}
        - {name: state, persistentVolumeClaim: {claimName: dq-state}}
        - {name: tmp, emptyDir: {}}
