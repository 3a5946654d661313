# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: eks
title: EKS managed node groups
recognise: {selector: eks.amazonaws.com/nodegroup, rank: 50}
pool: {label: eks.amazonaws.com/nodegroup}
method: replace
maxSurge: 0
surgePerZone: 2
maxUnavailable: 1
atOnce: unavailable
order: random
cordon: all
bootTime: 3m
pause: 60s
drain: {timeout: 15m, onTimeout: fail, barePods: evict}
flags:
  command: aws eks update-nodegroup-config --cluster-name CLUSTER --nodegroup-name {pool}
  maxUnavailable: --update-config maxUnavailable={value}
