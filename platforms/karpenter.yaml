# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: karpenter
title: Karpenter drift
recognise: {selector: karpenter.sh/nodepool, rank: 60}
pool: {label: karpenter.sh/nodepool}
method: replace
maxSurge: 0
maxUnavailable: 10%
roundUnavailable: up
atOnce: unavailable
order: oldest
poolsAtOnce: true
avoidsHeldNodes: true
cordon: batch
taint: karpenter.sh/disrupted
bootTime: 90s
drain:
  onTimeout: force
  barePods: evict
  blockers: {karpenter.sh/do-not-disrupt: 'true'}
flags:
  maxUnavailable: 'spec.disruption.budgets: [{nodes: "{value}"}]'
  drainTimeout: 'spec.template.spec.terminationGracePeriod: {seconds}s'
