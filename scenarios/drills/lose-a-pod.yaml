# yaml-language-server: $schema=../../docs/scenario.schema.json
name: lose-a-pod
title: {en: Your workload loses a pod, fr: Votre workload perd un pod}
description:
  en: "Deletes one pod of a workload that you already run, and times its replacement."
  fr: "Supprime un pod d’un workload déjà en service, et chronomètre son remplacement."
parameters: {workload: null, minReady: 1, maxRecovery: 5m, maxDowntime: 2s}
subject: {workload: $workload, minReady: $minReady, maxRecovery: $maxRecovery, maxDowntime: $maxDowntime}
steps:
  - title: {en: Choose a pod on its busiest node, fr: Choisir un pod sur son nœud le plus chargé}
    pick: {as: pod, busiest: pod}

  - title: {en: Delete $pod, fr: Supprimer $pod}
    say:
      en: "No budget holds a deletion back. The replacement may go to any node."
      fr: "Aucun budget ne retient une suppression. Le remplaçant peut aller sur n’importe quel nœud."
    delete: pod/$pod

  - title: {en: Wait for it to recover, fr: Attendre le rétablissement}
    wait: recovery
