# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: cluster-api
title: Cluster API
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
