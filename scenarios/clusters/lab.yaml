# The cluster behind --demo=lab: a fresh k3s of one server and two agents, all three schedulable, in no zone.
#
# k3s starts its add-ons before the agents join, which leaves them on the server. Here a preference stands in for that.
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
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/os: linux, node.kubernetes.io/instance-type: k3s, node-role.kubernetes.io/control-plane: 'true'}
status:
  allocatable: {cpu: '2', memory: 4Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.3+k3s1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/os: linux, node.kubernetes.io/instance-type: k3s}
status:
  allocatable: {cpu: '2', memory: 4Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.3+k3s1}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/os: linux, node.kubernetes.io/instance-type: k3s}
status:
  allocatable: {cpu: '2', memory: 4Gi, pods: '110'}
  nodeInfo: {kubeletVersion: v1.34.3+k3s1}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: coredns, namespace: kube-system}
spec:
  selector: {matchLabels: {k8s-app: kube-dns}}
  template:
    metadata:
      labels: {k8s-app: kube-dns}
      annotations: {kubedrill.dev/memory-usage: 16Mi}
    spec:
      priorityClassName: system-cluster-critical
      tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}}
      containers:
        - name: coredns
          image: rancher/mirrored-coredns-coredns
          resources: {requests: {cpu: 100m, memory: 70Mi}, limits: {memory: 170Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: local-path-provisioner, namespace: kube-system}
spec:
  selector: {matchLabels: {app: local-path-provisioner}}
  template:
    metadata:
      labels: {app: local-path-provisioner}
      annotations: {kubedrill.dev/memory-usage: 8Mi}
    spec:
      priorityClassName: system-node-critical
      tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}}
      containers:
        - {name: local-path-provisioner, image: rancher/local-path-provisioner}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: metrics-server, namespace: kube-system}
spec:
  selector: {matchLabels: {k8s-app: metrics-server}}
  template:
    metadata:
      labels: {k8s-app: metrics-server}
      annotations: {kubedrill.dev/memory-usage: 22Mi}
    spec:
      priorityClassName: system-node-critical
      tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}}
      volumes: [{name: tmp-dir, emptyDir: {}}]
      containers:
        - name: metrics-server
          image: rancher/mirrored-metrics-server
          resources: {requests: {cpu: 100m, memory: 70Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: traefik, namespace: kube-system}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: traefik}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: traefik}
      annotations: {kubedrill.dev/memory-usage: 28Mi}
    spec:
      priorityClassName: system-cluster-critical
      tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}}
      volumes: [{name: data, emptyDir: {}}, {name: tmp, emptyDir: {}}]
      containers:
        - {name: traefik, image: rancher/mirrored-library-traefik}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: svclb-traefik, namespace: kube-system}
spec:
  selector: {matchLabels: {app: svclb-traefik}}
  template:
    metadata:
      labels: {app: svclb-traefik}
      annotations: {kubedrill.dev/memory-usage: 2Mi}
    spec:
      priorityClassName: system-node-critical
      tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      containers:
        - {name: lb-tcp-80, image: rancher/klipper-lb, ports: [{containerPort: 80, hostPort: 80}]}
        - {name: lb-tcp-443, image: rancher/klipper-lb, ports: [{containerPort: 443, hostPort: 443}]}
