# yaml-language-server: $schema=../../docs/scenario.schema.json
name: lose-a-node
title: {en: Your workload loses its busiest node, fr: Votre workload perd son nœud le plus chargé}
description:
  en: "A simulated machine really stops. A live node is cordoned, and only the pods of this workload are deleted there."
  fr: "Une machine simulée s’arrête pour de bon. Un nœud réel est cordonné, et seuls les pods de ce workload y sont supprimés."
parameters: {workload: null, minReady: 1, maxRecovery: 10m, maxDowntime: 2s}
subject: {workload: $workload, minReady: $minReady, maxRecovery: $maxRecovery, maxDowntime: $maxDowntime}
steps:
  - title: {en: Choose its busiest node, fr: Choisir son nœud le plus chargé}
    pick: {as: node, busiest: node}

  - title: {en: Lose $node, fr: Perdre $node}
    say:
      en: "Kubernetes takes six minutes to give up on a machine that stops. On a live cluster the pods are deleted at once instead."
      fr: "Kubernetes met six minutes à renoncer à une machine arrêtée. Sur un cluster réel, les pods sont supprimés sans attendre."
    lose: $node

  - title: {en: Wait for it to recover, fr: Attendre le rétablissement}
    wait: recovery
    fastForward: true
