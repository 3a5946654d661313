# yaml-language-server: $schema=../../docs/scenario.schema.json
name: be-drained
title: {en: Your workload is drained, fr: Votre workload est drainé}
description:
  en: "Cordons its busiest node, and evicts its pods from there as fast as their budget allows. Other pods stay."
  fr: "Cordonne son nœud le plus chargé, et en évince ses pods au rythme que permet leur budget. Les autres pods restent."
parameters: {workload: null, minReady: 1, maxRecovery: 5m, maxDowntime: 2s}
subject: {workload: $workload, minReady: $minReady, maxRecovery: $maxRecovery, maxDowntime: $maxDowntime}
steps:
  - title: {en: Choose its busiest node, fr: Choisir son nœud le plus chargé}
    pick: {as: node, busiest: node}

  - title: {en: Drain it from $node, fr: Le drainer de $node}
    say:
      en: "Only the pods of $workload are evicted, through the Eviction API."
      fr: "Seuls les pods de $workload sont évincés, par l’API Eviction."
    drain: $node

  - title: {en: Wait for it to recover, fr: Attendre le rétablissement}
    wait: recovery
