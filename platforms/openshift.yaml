# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: openshift
title: OpenShift
sources:
  - https://github.com/openshift/openshift-docs/blob/main/modules/update-mco-process.adoc
  - https://github.com/openshift/openshift-docs/blob/main/modules/update-duration-estimate-cluster-update-time.adoc
  - https://github.com/openshift/machine-config-operator/blob/main/pkg/controller/drain/drain_controller.go
  - https://github.com/openshift/machine-config-operator/blob/main/pkg/controller/node/node_controller.go
unconfirmed: [roundUnavailable]
caveats:
  - en: MachineConfigPools are not read, so all workers count as one pool. The time leaves out the update of the cluster’s operators.
    fr: Les MachineConfigPools ne sont pas lus, donc tous les workers forment un seul pool. La durée omet la mise à jour des opérateurs du cluster.
recognise: {annotation: machineconfiguration.openshift.io/state, rank: 40}
method: in-place
maxSurge: 0
maxUnavailable: 1
order: oldest
zoneByZone: true
poolsAtOnce: true
countsNodesOut: true
cordon: batch
softTaint: UpdateInProgress
# The figure of the documentation's example: 1 to 2 minutes in a cloud, and over 15 on some bare metal.
bootTime: 5m
# After an hour it reports an error, and goes on trying.
drain: {onTimeout: fail, barePods: evict}
flags:
  maxUnavailable: 'MachineConfigPool spec.maxUnavailable: {value}'
backOut:
  stop:
    en: Pause the workers’ MachineConfigPool, so that no more of them begin.
    fr: Suspendez le MachineConfigPool des workers, pour qu’aucun autre ne commence.
  commands:
    - oc patch mcp/worker --type merge -p '{"spec":{"paused":true}}'
  irreversible:
    en: Rolling the cluster back to an earlier version is not supported.
    fr: Le retour du cluster à une version antérieure n’est pas pris en charge.
