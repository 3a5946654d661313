# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: gke
title: GKE surge upgrade
recognise: {selector: cloud.google.com/gke-nodepool, rank: 50}
pool: {label: cloud.google.com/gke-nodepool}
method: replace
maxSurge: 1
maxUnavailable: 0
order: random
zoneByZone: true
cordon: batch
bootTime: 3m
drain: {timeout: 1h, onTimeout: force, maxGrace: 1h, barePods: evict}
flags:
  command: gcloud container node-pools update {pool} --cluster=CLUSTER
  maxSurge: --max-surge-upgrade={value}
  maxUnavailable: --max-unavailable-upgrade={value}
