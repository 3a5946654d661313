# The cluster behind --demo=production: an invented shop, with what real clusters have beside their workloads.
#
# - control-1, control-2 and control-3 each run etcd and an API server. Any one may go, and no two.
# - worker-1 holds the only pod behind a webhook that must admit every new pod, its own replacement included.
# - worker-2 holds the only disk of `uploads`, and a Job that its first lost pod fails.
# - worker-3 holds `legacy-sync`, which started before Pod Security was enforced, and could not start again.
# - worker-4, worker-5 and worker-6 run CloudNativePG and Kafka. The database's primary is on worker-4.
# - Cluster API manages the workers.
---
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: kube-system, labels: {team: platform}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: operators, labels: {team: platform}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: policy, labels: {team: security}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: data, labels: {team: data}}}
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: shop
      labels: {pod-security.kubernetes.io/enforce: baseline, team: storefront}
---
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: control-1
      labels: {topology.kubernetes.io/zone: a, node-role.kubernetes.io/control-plane: ''}
    spec: &reserved {taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]}
    status: &small {allocatable: {cpu: '2', memory: 4Gi, pods: '110'}, nodeInfo: {kubeletVersion: v1.34.3}}
  - apiVersion: v1
    kind: Node
    metadata:
      name: control-2
      labels: {topology.kubernetes.io/zone: b, node-role.kubernetes.io/control-plane: ''}
    spec: *reserved
    status: *small
  - apiVersion: v1
    kind: Node
    metadata:
      name: control-3
      labels: {topology.kubernetes.io/zone: c, node-role.kubernetes.io/control-plane: ''}
    spec: *reserved
    status: *small
  - apiVersion: v1
    kind: Node
    metadata:
      name: worker-1
      labels: {topology.kubernetes.io/zone: a, pool: general}
      annotations: {cluster.x-k8s.io/machine: worker-1}
    status: &large {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, nodeInfo: {kubeletVersion: v1.34.3}}
  - apiVersion: v1
    kind: Node
    metadata:
      name: worker-2
      labels: {topology.kubernetes.io/zone: b, pool: general}
      annotations: {cluster.x-k8s.io/machine: worker-2}
    status: *large
  - apiVersion: v1
    kind: Node
    metadata:
      name: worker-3
      labels: {topology.kubernetes.io/zone: c, pool: general}
      annotations: {cluster.x-k8s.io/machine: worker-3}
    status: *large
  - apiVersion: v1
    kind: Node
    metadata:
      name: worker-4
      labels: {topology.kubernetes.io/zone: a, pool: data}
      annotations: {cluster.x-k8s.io/machine: worker-4}
    status: *large
  - apiVersion: v1
    kind: Node
    metadata:
      name: worker-5
      labels: {topology.kubernetes.io/zone: b, pool: data}
      annotations: {cluster.x-k8s.io/machine: worker-5}
    status: *large
  - apiVersion: v1
    kind: Node
    metadata:
      name: worker-6
      labels: {topology.kubernetes.io/zone: c, pool: data}
      annotations: {cluster.x-k8s.io/machine: worker-6}
    status: *large
---
# The static pods of the control plane.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Pod
    metadata:
      name: etcd-control-1
      namespace: kube-system
      labels: {component: etcd, tier: control-plane}
      annotations: {kubernetes.io/config.mirror: static}
      ownerReferences: [{apiVersion: v1, kind: Node, name: control-1, controller: true}]
    spec:
      nodeName: control-1
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists, effect: NoExecute}]
      containers: [{name: etcd, image: 'registry.k8s.io/etcd:3.6.5-0'}]
  - apiVersion: v1
    kind: Pod
    metadata:
      name: etcd-control-2
      namespace: kube-system
      labels: {component: etcd, tier: control-plane}
      annotations: {kubernetes.io/config.mirror: static}
      ownerReferences: [{apiVersion: v1, kind: Node, name: control-2, controller: true}]
    spec:
      nodeName: control-2
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists, effect: NoExecute}]
      containers: [{name: etcd, image: 'registry.k8s.io/etcd:3.6.5-0'}]
  - apiVersion: v1
    kind: Pod
    metadata:
      name: etcd-control-3
      namespace: kube-system
      labels: {component: etcd, tier: control-plane}
      annotations: {kubernetes.io/config.mirror: static}
      ownerReferences: [{apiVersion: v1, kind: Node, name: control-3, controller: true}]
    spec:
      nodeName: control-3
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists, effect: NoExecute}]
      containers: [{name: etcd, image: 'registry.k8s.io/etcd:3.6.5-0'}]
  - apiVersion: v1
    kind: Pod
    metadata:
      name: kube-apiserver-control-1
      namespace: kube-system
      labels: {component: kube-apiserver, tier: control-plane}
      annotations: {kubernetes.io/config.mirror: static}
      ownerReferences: [{apiVersion: v1, kind: Node, name: control-1, controller: true}]
    spec:
      nodeName: control-1
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists, effect: NoExecute}]
      containers: [{name: kube-apiserver, image: 'registry.k8s.io/kube-apiserver:v1.34.3'}]
  - apiVersion: v1
    kind: Pod
    metadata:
      name: kube-apiserver-control-2
      namespace: kube-system
      labels: {component: kube-apiserver, tier: control-plane}
      annotations: {kubernetes.io/config.mirror: static}
      ownerReferences: [{apiVersion: v1, kind: Node, name: control-2, controller: true}]
    spec:
      nodeName: control-2
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists, effect: NoExecute}]
      containers: [{name: kube-apiserver, image: 'registry.k8s.io/kube-apiserver:v1.34.3'}]
  - apiVersion: v1
    kind: Pod
    metadata:
      name: kube-apiserver-control-3
      namespace: kube-system
      labels: {component: kube-apiserver, tier: control-plane}
      annotations: {kubernetes.io/config.mirror: static}
      ownerReferences: [{apiVersion: v1, kind: Node, name: control-3, controller: true}]
    spec:
      nodeName: control-3
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists, effect: NoExecute}]
      containers: [{name: kube-apiserver, image: 'registry.k8s.io/kube-apiserver:v1.34.3'}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: coredns, namespace: kube-system}
spec:
  replicas: 2
  selector: {matchLabels: {k8s-app: kube-dns}}
  template:
    metadata: {labels: {k8s-app: kube-dns}}
    spec:
      priorityClassName: system-cluster-critical
      nodeSelector: {pool: general}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
              labelSelector: {matchLabels: {k8s-app: kube-dns}}
      containers:
        - name: coredns
          image: registry.k8s.io/coredns/coredns:v1.12.1
          resources: {requests: {cpu: 100m, memory: 128Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: kube-dns, namespace: kube-system}
spec: {selector: {k8s-app: kube-dns}, ports: [{port: 53}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: policy, namespace: policy}
spec:
  replicas: 1
  selector: {matchLabels: {app: policy, role: main}}
  template:
    metadata: {labels: {app: policy, role: main}}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [worker-1]}]}
      containers:
        - name: policy
          image: registry.example.com/policy:1.6
          resources: {requests: {cpu: 100m, memory: 128Mi}}
---
# A spare backend, kept at zero, which the webhook lets through unasked.
apiVersion: apps/v1
kind: Deployment
metadata: {name: break-glass, namespace: policy}
spec:
  replicas: 0
  selector: {matchLabels: {app: policy, role: break-glass}}
  template:
    metadata: {labels: {app: policy, role: break-glass}}
    spec:
      containers:
        - name: break-glass
          image: registry.example.com/policy:1.6
          resources: {requests: {cpu: 100m, memory: 128Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: policy, namespace: policy}
spec: {selector: {app: policy}, ports: [{port: 443}]}
---
# It spares kube-system, and not its own namespace.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy}
webhooks:
  - name: pods.policy.example.com
    failurePolicy: Fail
    sideEffects: None
    admissionReviewVersions: [v1]
    clientConfig: {service: {namespace: policy, name: policy}}
    rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
    namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}]}
    objectSelector: {matchExpressions: [{key: role, operator: NotIn, values: [break-glass]}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      nodeSelector: {pool: general}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector: {matchLabels: {app: web}}
      containers:
        - name: web
          image: registry.example.com/shop/web:5.2
          resources: {requests: {cpu: 500m, memory: 512Mi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: web}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 3
  maxReplicas: 9
---
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: uploads}
    spec:
      capacity: {storage: 50Gi}
      accessModes: [ReadWriteOnce]
      csi: {driver: disk.example.com, volumeHandle: uploads}
      nodeAffinity:
        required:
          nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]}]
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: uploads, namespace: shop}
    spec: {volumeName: uploads, accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: uploads, namespace: shop}
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector: {matchLabels: {app: uploads}}
  template:
    metadata: {labels: {app: uploads}}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [worker-2]}]}
      volumes: [{name: files, persistentVolumeClaim: {claimName: uploads}}]
      containers:
        - name: uploads
          image: registry.example.com/shop/uploads:2.1
          resources: {requests: {cpu: 250m, memory: 256Mi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: invoices, namespace: shop}
spec:
  backoffLimit: 0
  template:
    metadata: {labels: {app: invoices}}
    spec:
      restartPolicy: Never
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [worker-2]}]}
      containers:
        - name: invoices
          image: registry.example.com/shop/invoices:1.3
          resources: {requests: {cpu: 500m, memory: 1Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: legacy-sync, namespace: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: legacy-sync}}
  template:
    metadata: {labels: {app: legacy-sync}}
    spec:
      hostNetwork: true
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [worker-3]}]}
      containers:
        - name: legacy-sync
          image: registry.example.com/shop/legacy-sync:0.9
          resources: {requests: {cpu: 100m, memory: 128Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cloudnative-pg, namespace: operators}
spec:
  replicas: 2
  selector: {matchLabels: {app.kubernetes.io/name: cloudnative-pg}}
  template:
    metadata: {labels: {app.kubernetes.io/name: cloudnative-pg}}
    spec:
      nodeSelector: {pool: general}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
              labelSelector: {matchLabels: {app.kubernetes.io/name: cloudnative-pg}}
      containers:
        - name: cloudnative-pg
          image: ghcr.io/cloudnative-pg/cloudnative-pg:1.27.0
          resources: {requests: {cpu: 100m, memory: 128Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: strimzi-cluster-operator, namespace: operators}
spec:
  replicas: 2
  selector: {matchLabels: {strimzi.io/kind: cluster-operator}}
  template:
    metadata: {labels: {strimzi.io/kind: cluster-operator}}
    spec:
      nodeSelector: {pool: general}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
              labelSelector: {matchLabels: {strimzi.io/kind: cluster-operator}}
      containers:
        - name: strimzi-cluster-operator
          image: quay.io/strimzi/operator:0.48.0
          resources: {requests: {cpu: 100m, memory: 128Mi}}
---
# What CloudNativePG makes for a database of three instances.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: orders-1}
    spec:
      capacity: {storage: 50Gi}
      accessModes: [ReadWriteOnce]
      csi: {driver: disk.example.com, volumeHandle: orders-1}
      nodeAffinity:
        required:
          nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: orders-1, namespace: data}
    spec: {volumeName: orders-1, accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: orders-1
      namespace: data
      labels: {cnpg.io/cluster: orders, cnpg.io/podRole: instance, cnpg.io/instanceRole: primary}
      ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: orders, controller: true}]
    spec:
      nodeName: worker-4
      volumes: [{name: data, persistentVolumeClaim: {claimName: orders-1}}]
      containers:
        - name: postgres
          image: ghcr.io/cloudnative-pg/postgresql:17
          resources: {requests: {cpu: 500m, memory: 4Gi}}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: orders-2}
    spec:
      capacity: {storage: 50Gi}
      accessModes: [ReadWriteOnce]
      csi: {driver: disk.example.com, volumeHandle: orders-2}
      nodeAffinity:
        required:
          nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]}]
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: orders-2, namespace: data}
    spec: {volumeName: orders-2, accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: orders-2
      namespace: data
      labels: {cnpg.io/cluster: orders, cnpg.io/podRole: instance, cnpg.io/instanceRole: replica}
      ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: orders, controller: true}]
    spec:
      nodeName: worker-5
      volumes: [{name: data, persistentVolumeClaim: {claimName: orders-2}}]
      containers:
        - name: postgres
          image: ghcr.io/cloudnative-pg/postgresql:17
          resources: {requests: {cpu: 500m, memory: 4Gi}}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: orders-3}
    spec:
      capacity: {storage: 50Gi}
      accessModes: [ReadWriteOnce]
      csi: {driver: disk.example.com, volumeHandle: orders-3}
      nodeAffinity:
        required:
          nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [c]}]}]
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: orders-3, namespace: data}
    spec: {volumeName: orders-3, accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: orders-3
      namespace: data
      labels: {cnpg.io/cluster: orders, cnpg.io/podRole: instance, cnpg.io/instanceRole: replica}
      ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: orders, controller: true}]
    spec:
      nodeName: worker-6
      volumes: [{name: data, persistentVolumeClaim: {claimName: orders-3}}]
      containers:
        - name: postgres
          image: ghcr.io/cloudnative-pg/postgresql:17
          resources: {requests: {cpu: 500m, memory: 4Gi}}
---
# Always shut: the operator moves the role instead.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: orders-primary
  namespace: data
  ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: orders, controller: true}]
spec:
  minAvailable: 1
  selector: {matchLabels: {cnpg.io/cluster: orders, cnpg.io/instanceRole: primary}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: orders
  namespace: data
  ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: orders, controller: true}]
spec:
  minAvailable: 1
  selector: {matchLabels: {cnpg.io/cluster: orders, cnpg.io/instanceRole: replica}}
---
# What Strimzi makes for three Kafka nodes.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: events-kafka-0}
    spec:
      capacity: {storage: 50Gi}
      accessModes: [ReadWriteOnce]
      csi: {driver: disk.example.com, volumeHandle: events-kafka-0}
      nodeAffinity:
        required:
          nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: events-kafka-0, namespace: data}
    spec: {volumeName: events-kafka-0, accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: events-kafka-0
      namespace: data
      labels: &kafka
        strimzi.io/cluster: events
        strimzi.io/kind: Kafka
        strimzi.io/name: events-kafka
        strimzi.io/broker-role: 'true'
        strimzi.io/controller-role: 'true'
      ownerReferences: [{apiVersion: core.strimzi.io/v1beta2, kind: StrimziPodSet, name: events-kafka, controller: true}]
    spec:
      nodeName: worker-4
      volumes: [{name: data, persistentVolumeClaim: {claimName: events-kafka-0}}]
      containers:
        - name: kafka
          image: quay.io/strimzi/kafka:0.48.0-kafka-4.1.0
          resources: {requests: {cpu: 500m, memory: 4Gi}}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: events-kafka-1}
    spec:
      capacity: {storage: 50Gi}
      accessModes: [ReadWriteOnce]
      csi: {driver: disk.example.com, volumeHandle: events-kafka-1}
      nodeAffinity:
        required:
          nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]}]
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: events-kafka-1, namespace: data}
    spec: {volumeName: events-kafka-1, accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: events-kafka-1
      namespace: data
      labels: *kafka
      ownerReferences: [{apiVersion: core.strimzi.io/v1beta2, kind: StrimziPodSet, name: events-kafka, controller: true}]
    spec:
      nodeName: worker-5
      volumes: [{name: data, persistentVolumeClaim: {claimName: events-kafka-1}}]
      containers:
        - name: kafka
          image: quay.io/strimzi/kafka:0.48.0-kafka-4.1.0
          resources: {requests: {cpu: 500m, memory: 4Gi}}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: events-kafka-2}
    spec:
      capacity: {storage: 50Gi}
      accessModes: [ReadWriteOnce]
      csi: {driver: disk.example.com, volumeHandle: events-kafka-2}
      nodeAffinity:
        required:
          nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [c]}]}]
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: events-kafka-2, namespace: data}
    spec: {volumeName: events-kafka-2, accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
  - apiVersion: v1
    kind: Pod
    metadata:
      name: events-kafka-2
      namespace: data
      labels: *kafka
      ownerReferences: [{apiVersion: core.strimzi.io/v1beta2, kind: StrimziPodSet, name: events-kafka, controller: true}]
    spec:
      nodeName: worker-6
      volumes: [{name: data, persistentVolumeClaim: {claimName: events-kafka-2}}]
      containers:
        - name: kafka
          image: quay.io/strimzi/kafka:0.48.0-kafka-4.1.0
          resources: {requests: {cpu: 500m, memory: 4Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: events-kafka
  namespace: data
  ownerReferences: [{apiVersion: kafka.strimzi.io/v1beta2, kind: Kafka, name: events}]
spec:
  minAvailable: 2
  selector: {matchLabels: {strimzi.io/cluster: events, strimzi.io/name: events-kafka}}
---
# What a change ticket looks for in its window. The simulator starts none of their Jobs.
apiVersion: v1
kind: List
items:
  - apiVersion: batch/v1
    kind: CronJob
    metadata: {name: orders-backup, namespace: data}
    spec: {schedule: 30 23 * * *}
  - apiVersion: batch/v1
    kind: CronJob
    metadata: {name: stock-sync, namespace: shop}
    spec: {schedule: 15 * * * *}
  - apiVersion: batch/v1
    kind: CronJob
    metadata: {name: monthly-report, namespace: shop, labels: {team: finance}}
    spec: {schedule: 0 6 1 * *, timeZone: Europe/Paris}
