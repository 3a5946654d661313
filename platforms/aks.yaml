# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: aks
title: AKS
sources:
  - https://learn.microsoft.com/azure/aks/upgrade-aks-node-pools-rolling
  - https://learn.microsoft.com/javascript/api/@azure/arm-containerservice/agentpoolupgradesettings
  - https://learn.microsoft.com/azure/aks/use-labels
unconfirmed: [bootTime, order, drain.barePods]
recognise: {selector: kubernetes.azure.com/agentpool, rank: 50}
pool: {label: kubernetes.azure.com/agentpool}
# A drained node is reimaged, which wipes it, and is then the spare for the next.
method: replace
# The API's default. The guide says one node, which is the same up to ten.
maxSurge: 10%
maxUnavailable: 0
roundUnavailable: up
order: random
cordon: batch
bootTime: 3m
drain: {timeout: 30m, onTimeout: fail, barePods: evict}
flags:
  command: az aks nodepool update --resource-group GROUP --cluster-name CLUSTER --name {pool}
  maxSurge: --max-surge {value}
  maxUnavailable: --max-unavailable {value}
  drainTimeout: --drain-timeout {minutes}
backOut:
  stop:
    en: Abort the operation. Nodes that are done keep the new version.
    fr: Interrompez l’opération. Les nœuds déjà traités gardent la nouvelle version.
  commands:
    - az aks nodepool operation-abort --resource-group GROUP --cluster-name CLUSTER --name {pool}
  irreversible:
    en: A reimaged node has lost its local disks.
    fr: Un nœud réinstallé a perdu ses disques locaux.
