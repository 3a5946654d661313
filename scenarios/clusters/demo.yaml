# The cluster behind --demo: three zones of two nodes each. Copy this file and open it with --from to make your own.
#
# Everything that runs on worker-1, worker-2 and worker-3, and in zone c, has a replica elsewhere. An audit finds fault
# with worker-4 (a budget that never opens), worker-5 (data in an emptyDir) and each zone (a volume that cannot move).
---
apiVersion: v1
kind: Namespace
metadata: {name: default}
---
apiVersion: v1
kind: Namespace
metadata: {name: kube-system}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Namespace
metadata: {name: monitoring}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels: {topology.kubernetes.io/zone: a, pool: general}
status:
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.3}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels: {topology.kubernetes.io/zone: b, pool: general}
status:
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.3}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-3
  labels: {topology.kubernetes.io/zone: c, pool: general}
status:
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.3}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-4
  labels: {topology.kubernetes.io/zone: a, pool: data}
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.3}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-5
  labels: {topology.kubernetes.io/zone: b, pool: data}
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.3}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-6
  labels: {topology.kubernetes.io/zone: c, pool: data}
status:
  allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.3}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: node-agent, namespace: kube-system}
spec:
  selector: {matchLabels: {app: node-agent}}
  template:
    metadata:
      labels: {app: node-agent}
      annotations: {kubedrill.dev/memory-usage: 74Mi}
    spec:
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists}]
      containers:
        - name: node-agent
          image: registry.example.com/node-agent:2.4
          resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 128Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: coredns, namespace: kube-system}
spec:
  replicas: 2
  selector: {matchLabels: {app: coredns}}
  template:
    metadata:
      labels: {app: coredns}
      annotations: {kubedrill.dev/memory-usage: 31Mi}
    spec:
      priorityClassName: system-cluster-critical
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
              labelSelector: {matchLabels: {app: coredns}}
      containers:
        - name: coredns
          image: registry.k8s.io/coredns/coredns:v1.12.1
          resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 128Mi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: coredns, namespace: kube-system}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: coredns}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-a}
spec:
  capacity: {storage: 50Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: disk-a}
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [a]}]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-postgres-0, namespace: shop}
spec: {volumeName: disk-a, accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-b}
spec:
  capacity: {storage: 50Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: disk-b}
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-postgres-1, namespace: shop}
spec: {volumeName: disk-b, accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-c}
spec:
  capacity: {storage: 50Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: disk.example.com, volumeHandle: disk-c}
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [c]}]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data-postgres-2, namespace: shop}
spec: {volumeName: disk-c, accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: postgres, namespace: shop}
spec:
  replicas: 3
  serviceName: postgres
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
  selector: {matchLabels: {app: postgres}}
  template:
    metadata:
      labels: {app: postgres}
      annotations: {kubedrill.dev/memory-usage: 2900Mi}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchExpressions: [{key: pool, operator: In, values: [data]}]}
      containers:
        - name: postgres
          image: postgres:17
          resources: {requests: {cpu: 750m, memory: 4Gi}, limits: {memory: 4Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: postgres, namespace: shop}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: postgres}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: reports, namespace: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: reports}}
  template:
    metadata:
      labels: {app: reports}
      annotations: {kubedrill.dev/memory-usage: 610Mi}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [worker-4]}]}
      containers:
        - name: reports
          image: registry.example.com/shop/reports:1.8
          resources: {requests: {cpu: 250m, memory: 1Gi}, limits: {memory: 1Gi}}
---
# One replica that must stay available: no drain of its node ever ends.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: reports, namespace: shop}
spec:
  minAvailable: 1
  selector: {matchLabels: {app: reports}}
---
# Its history is in an emptyDir, and goes with the pod.
apiVersion: apps/v1
kind: Deployment
metadata: {name: prometheus, namespace: monitoring}
spec:
  replicas: 1
  selector: {matchLabels: {app: prometheus}}
  template:
    metadata:
      labels: {app: prometheus}
      annotations: {kubedrill.dev/memory-usage: 1400Mi}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [worker-5]}]}
      volumes: [{name: data, emptyDir: {}}]
      containers:
        - name: prometheus
          image: quay.io/prometheus/prometheus:v3.5.0
          resources: {requests: {cpu: 500m, memory: 2Gi}, limits: {memory: 2Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: storefront, namespace: shop}
spec:
  replicas: 6
  selector: {matchLabels: {app: storefront}}
  template:
    metadata:
      labels: {app: storefront}
      annotations: {kubedrill.dev/memory-usage: 290Mi}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchExpressions: [{key: pool, operator: In, values: [general]}]}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {app: storefront}}
      containers:
        - name: storefront
          image: registry.example.com/shop/storefront:5.2
          resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 512Mi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: storefront, namespace: shop}
spec:
  minAvailable: 50%
  selector: {matchLabels: {app: storefront}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: checkout, namespace: shop}
spec:
  replicas: 3
  selector: {matchLabels: {app: checkout}}
  template:
    metadata:
      labels: {app: checkout}
      annotations: {kubedrill.dev/memory-usage: 480Mi}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchExpressions: [{key: pool, operator: In, values: [general]}]}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
              labelSelector: {matchLabels: {app: checkout}}
      containers:
        - name: checkout
          image: registry.example.com/shop/checkout:3.1
          resources: {requests: {cpu: 500m, memory: 768Mi}, limits: {memory: 768Mi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: checkout, namespace: shop}
spec:
  maxUnavailable: 1
  selector: {matchLabels: {app: checkout}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: search}}
  template:
    metadata:
      labels: {app: search}
      annotations: {kubedrill.dev/memory-usage: 820Mi}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
              labelSelector: {matchLabels: {app: search}}
      containers:
        - name: search
          image: registry.example.com/shop/search:2.0
          resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 1Gi}}
