# Audits the cluster each night. It needs the role kubedrill-view, from docs/connecting.md, and an image of your own.
apiVersion: v1
kind: Namespace
metadata: {name: kubedrill}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: audit, namespace: kubedrill}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kubedrill-audit}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubedrill-view}
subjects: [{kind: ServiceAccount, name: audit, namespace: kubedrill}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: audit, namespace: kubedrill}
spec:
  schedule: 0 3 * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A finding fails the Job, and would again.
      backoffLimit: 0
      activeDeadlineSeconds: 3600
      template:
        spec:
          serviceAccountName: audit
          restartPolicy: Never
          securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: audit
              image: kubedrill # Replace with yours.
              command: [kubedrill, audit, --readonly]
              resources: {requests: {cpu: 500m, memory: 512Mi}}
              securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
              volumeMounts: [{name: tmp, mountPath: /tmp}]
          volumes: [{name: tmp, emptyDir: {}}]
