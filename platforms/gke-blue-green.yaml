# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: gke-blue-green
title: GKE blue-green
sources:
  - https://cloud.google.com/kubernetes-engine/docs/concepts/node-pool-upgrade-strategies
  - https://cloud.google.com/kubernetes-engine/docs/reference/rest/v1/UpgradeSettings
unconfirmed: [bootTime, maxUnavailable, order, drain.timeout, drain.barePods]
pool: {label: cloud.google.com/gke-nodepool}
method: replace
maxSurge: 100%
maxUnavailable: 1
atOnce: unavailable
order: random
cordon: all
bootTime: 3m
poolSoak: 1h
# Pods that a budget holds stay until the blue pool is deleted. How long a batch keeps trying is not documented.
drain: {timeout: 10m, onTimeout: proceed, maxGrace: 1h, barePods: evict}
flags:
  command: gcloud container node-pools update {pool} --cluster=CLUSTER --enable-blue-green-upgrade
  maxUnavailable: --standard-rollout-policy=batch-node-count={value}
backOut:
  stop:
    en: Until the soak ends, cancel the operation and roll back. The old nodes are uncordoned and the new ones drained.
    fr: Jusqu’à la fin de l’observation, annulez l’opération et revenez en arrière. Les anciens nœuds sont rouverts et les nouveaux drainés.
  commands:
    - gcloud container operations cancel OPERATION
    - gcloud container node-pools rollback {pool} --cluster=CLUSTER
  irreversible:
    en: The deletion of the old pool cannot be stopped.
    fr: La suppression de l’ancien pool ne peut pas être arrêtée.
