# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: gke-blue-green
title: GKE blue-green upgrade
pool: {label: cloud.google.com/gke-nodepool}
method: replace
maxSurge: 100%
maxUnavailable: 1
atOnce: unavailable
order: random
cordon: all
bootTime: 3m
poolSoak: 1h
drain: {timeout: 1h, onTimeout: proceed, maxGrace: 1h, barePods: evict}
flags:
  command: gcloud container node-pools update {pool} --cluster=CLUSTER
  maxUnavailable: --standard-rollout-policy=batch-node-count={value}
