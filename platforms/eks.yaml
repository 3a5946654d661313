# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: eks
title: EKS
sources:
  - https://docs.aws.amazon.com/eks/latest/userguide/managed-node-update-behavior.html
unconfirmed: [bootTime, drain.barePods, backOut]
recognise: {selector: eks.amazonaws.com/nodegroup, rank: 50}
pool: {label: eks.amazonaws.com/nodegroup}
method: replace
maxSurge: 0
# The guide says "up to" twice the number of zones.
surgePerZone: 2
maxUnavailable: 1
atOnce: unavailable
order: random
cordon: all
bootTime: 3m
pause: 60s
# With --force, update-nodegroup-version deletes the pods instead: onTimeout is then force.
drain: {timeout: 15m, onTimeout: fail, barePods: evict, untilEmpty: true}
flags:
  command: aws eks update-nodegroup-config --cluster-name CLUSTER --nodegroup-name {pool}
  maxUnavailable: --update-config maxUnavailable={value}
backOut:
  stop:
    en: The update runs until it ends or fails. To go back, add a node group on the earlier release and drain the new nodes.
    fr: La mise à jour continue jusqu’à sa fin ou son échec. Pour revenir, ajoutez un groupe de nœuds sur la version précédente et drainez les nouveaux nœuds.
  irreversible:
    en: A replaced node is gone, with its local disks.
    fr: Un nœud remplacé disparaît, avec ses disques locaux.
