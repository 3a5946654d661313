# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: gke
title: GKE
sources:
  - https://cloud.google.com/kubernetes-engine/docs/concepts/node-pool-upgrade-strategies
  - https://cloud.google.com/kubernetes-engine/docs/reference/rest/v1/UpgradeSettings
unconfirmed: [bootTime, drain.barePods]
recognise: {selector: cloud.google.com/gke-nodepool, rank: 50}
pool: {label: cloud.google.com/gke-nodepool}
method: replace
maxSurge: 1
maxUnavailable: 0
# Neither the order of the zones nor that of the nodes in one is defined.
order: random
zoneByZone: true
cordon: batch
bootTime: 3m
drain: {timeout: 1h, onTimeout: force, maxGrace: 1h, barePods: evict}
flags:
  command: gcloud container node-pools update {pool} --cluster=CLUSTER
  maxSurge: --max-surge-upgrade={value}
  maxUnavailable: --max-unavailable-upgrade={value}
backOut:
  stop:
    en: Cancel the operation. Nodes that have begun will finish, and a pool that is partly upgraded can then be rolled back.
    fr: Annulez l’opération. Les nœuds commencés iront au bout, puis un pool mis à niveau en partie peut être ramené en arrière.
  commands:
    - gcloud container operations cancel OPERATION
    - gcloud container node-pools rollback {pool} --cluster=CLUSTER
  irreversible:
    en: A pool that has finished cannot be rolled back, only downgraded by another roll.
    fr: Un pool terminé ne peut plus être ramené en arrière, sauf par un nouveau remplacement de ses nœuds.
