# yaml-language-server: $schema=../../docs/scenario.schema.json
name: be-preempted
title: {en: Your workload is preempted, fr: Votre workload est préempté}
description:
  en: "One pod is deleted whatever its budget, and its node has no room for the replacement. Nothing else is preempted."
  fr: "Un pod est supprimé sans égard pour son budget, et son nœud n’a plus de place pour le remplaçant. Rien d’autre n’est préempté."
parameters: {workload: null, minReady: 1, maxRecovery: 5m, maxDowntime: 2s}
subject: {workload: $workload, minReady: $minReady, maxRecovery: $maxRecovery, maxDowntime: $maxDowntime}
steps:
  - title: {en: Choose a pod on its busiest node, fr: Choisir un pod sur son nœud le plus chargé}
    pick: {as: [pod, host], busiest: pod}

  - title: {en: Take the room on $host, fr: Prendre la place sur $host}
    say:
      en: "A real pod of higher priority could choose other victims. This taint stands in for it, and evicts nothing."
      fr: "Un vrai pod prioritaire pourrait choisir d’autres victimes. Ce taint le remplace, et n’évince rien."
    taint: {node: $host, with: "kubedrill.dev/preempted=true:NoSchedule"}

  - title: {en: Preempt $pod, fr: Préempter $pod}
    say:
      en: "As the scheduler does, this deletes the pod with its grace period, and asks no budget."
      fr: "Comme le ferait le scheduler, on supprime le pod avec son délai de grâce, sans consulter de budget."
    delete: pod/$pod

  - title: {en: Wait for it to recover, fr: Attendre le rétablissement}
    wait: recovery
