# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: aks
title: AKS
recognise: {selector: kubernetes.azure.com/agentpool, rank: 50}
pool: {label: kubernetes.azure.com/agentpool}
method: replace
maxSurge: 10%
maxUnavailable: 0
order: name
cordon: batch
bootTime: 3m
drain: {timeout: 30m, onTimeout: fail, barePods: evict}
flags:
  command: az aks nodepool update --resource-group GROUP --cluster-name CLUSTER --name {pool}
  maxSurge: --max-surge {value}
  maxUnavailable: --max-unavailable {value}
  drainTimeout: --drain-timeout {minutes}
  soak: --node-soak-duration {minutes}
