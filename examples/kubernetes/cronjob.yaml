# Checks a table on S3 every night. The ConfigMap dq-rules holds dq.yaml, and the Secret dq its variables.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: dq-nightly
spec:
  schedule: "0 2 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # Bad data gives exit code 1, and running again would not mend it.
      backoffLimit: 0
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: dq
              image: registry.example.com/dq:0.1.0
              args: [measure, --config, /rules, --memory, 2GB, --report, "s3://quality/nightly.html"]
              envFrom: [{secretRef: {name: dq}}]
              resources: {requests: {cpu: "2", memory: 3Gi}, limits: {memory: 3Gi}}
              securityContext: {runAsNonRoot: true, readOnlyRootFilesystem: true, allowPrivilegeEscalation: false}
              volumeMounts:
                - {name: rules, mountPath: /rules}
                - {name: tmp, mountPath: /tmp}
          volumes:
            - {name: rules, configMap: {name: dq-rules}}
            - {name: tmp, emptyDir: {}}
