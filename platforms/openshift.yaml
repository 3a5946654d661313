# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: openshift
title: OpenShift
recognise: {annotation: machineconfiguration.openshift.io/state, rank: 40}
method: in-place
maxSurge: 0
maxUnavailable: 1
order: oldest
zoneByZone: true
poolsAtOnce: true
cordon: batch
softTaint: UpdateInProgress
bootTime: 5m
drain: {onTimeout: fail, barePods: evict}
flags:
  maxUnavailable: 'MachineConfigPool spec.maxUnavailable: {value}'
