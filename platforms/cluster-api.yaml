# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: cluster-api
title: Cluster API
sources:
  - https://github.com/kubernetes-sigs/cluster-api/blob/main/docs/book/src/tasks/automated-machine-management/machine_deletions.md
  - https://github.com/kubernetes-sigs/cluster-api/blob/main/api/core/v1beta2/machinedeployment_types.go
unconfirmed: [bootTime]
caveats:
  - en: MachineDeployments and MachineDrainRules are in the management cluster, and are not read.
    fr: Les MachineDeployments et les MachineDrainRules sont dans le cluster de gestion, et ne sont pas lus.
recognise: {annotation: cluster.x-k8s.io/machine, rank: 30}
pool: {annotation: cluster.x-k8s.io/owner-name}
method: replace
maxSurge: 1
maxUnavailable: 0
order: random
cordon: batch
softTaint: node.cluster.x-k8s.io/outdated-revision
bootTime: 4m
drain: {onTimeout: proceed, retryEvery: 20s, barePods: evict, leaves: cluster.x-k8s.io/drain=skip}
flags:
  maxSurge: 'spec.rollout.strategy.rollingUpdate.maxSurge: {value}'
  maxUnavailable: 'spec.rollout.strategy.rollingUpdate.maxUnavailable: {value}'
  drainTimeout: 'spec.template.spec.deletion.nodeDrainTimeoutSeconds: {seconds}'
backOut:
  stop:
    en: Pause the MachineDeployment in the management cluster. To go back, restore its earlier template and resume it.
    fr: Suspendez le MachineDeployment dans le cluster de gestion. Pour revenir, rétablissez son modèle précédent et relancez-le.
  commands:
    - clusterctl alpha rollout pause machinedeployment/NAME
  irreversible:
    en: A replaced node is gone, with its local disks.
    fr: Un nœud remplacé disparaît, avec ses disques locaux.
