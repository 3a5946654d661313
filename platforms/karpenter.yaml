# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: karpenter
title: Karpenter
sources:
  - https://github.com/aws/karpenter-provider-aws/blob/main/website/content/en/preview/concepts/disruption.md
  - https://github.com/kubernetes-sigs/karpenter/blob/main/pkg/controllers/disruption/drift.go
unconfirmed: [bootTime, order, drain.barePods]
caveats:
  - en: Each new node is taken to be like the one that it replaces. Karpenter may choose another size, or need none.
    fr: Chaque nouveau nœud est supposé pareil à celui qu’il remplace. Karpenter peut choisir une autre taille, ou s’en passer.
recognise: {selector: karpenter.sh/nodepool, rank: 60}
pool: {label: karpenter.sh/nodepool}
settingsFrom: NodePool
method: replace
maxSurge: 0
maxUnavailable: 10%
roundUnavailable: up
atOnce: unavailable
# The node that drifted first goes first, and one change makes them all drift together.
order: random
poolsAtOnce: true
avoidsHeldNodes: true
countsNodesOut: true
cordon: batch
taint: karpenter.sh/disrupted
bootTime: 90s
drain:
  # The timeout is the NodePool's terminationGracePeriod, if it has one.
  onTimeout: force
  barePods: evict
  blockers: {karpenter.sh/do-not-disrupt: 'true'}
flags:
  maxUnavailable: 'spec.disruption.budgets: [{nodes: "{value}"}]'
  drainTimeout: 'spec.template.spec.terminationGracePeriod: {seconds}s'
backOut:
  stop:
    en: Note the NodePool’s budgets, then set them to no nodes. Revert the change that made the nodes drift before restoring them.
    fr: Notez les budgets du NodePool, puis ramenez-les à zéro nœud. Annulez le changement qui a fait dériver les nœuds avant de les rétablir.
  commands:
    - kubectl patch nodepool {pool} --type merge -p '{"spec":{"disruption":{"budgets":[{"nodes":"0"}]}}}'
  irreversible:
    en: A replaced node is gone, with its local disks.
    fr: Un nœud remplacé disparaît, avec ses disques locaux.
