# yaml-language-server: $schema=../../docs/scenario.schema.json
name: challenge-one-basket
title: {en: All on one node, fr: Tous sur le même nœud}
description:
  en: Six replicas share one node, while two nodes stand empty.
  fr: Six réplicas s’entassent sur un nœud, pendant que deux autres restent vides.
demo: lab
needs: {nodes: 3, room: 9}
steps:
  - pick: {as: [N2, N3, N1], confine: true}
  - cordon: $N2
  - taint: {node: $N3, with: "essai=oui:NoSchedule"}
  - deploy: {name: shop, replicas: 6}
    expect: {workload: shop, ready: 6, nodeCount: 1}
  - challenge:
      goal:
        en: Open all three nodes to every pod again, and spread shop over them without falling below 4 ready.
        fr: Rouvrez les trois nœuds à tous les pods, et répartissez-y shop sans descendre sous 4 pods prêts.
      hints:
        - en: Each empty node has something left over from an exercise (d, or kubectl describe node).
          fr: Chaque nœud vide garde la trace d’un exercice (d, ou kubectl describe node).
        - en: Uncordon $N2 (u), and remove the taint of $N3 (t, then essai-).
          fr: Remettez $N2 en service (u), et retirez le taint de $N3 (t, puis essai-).
        - en: A running pod never moves. Evict a few, one at a time (e), or use kubectl rollout restart.
          fr: Un pod qui tourne ne bouge jamais. Évincez-en quelques-uns, un par un (e), ou faites un kubectl rollout restart.
      invariants:
        - title: {en: Keep shop and its six replicas, fr: Garder shop et ses six réplicas}
          object: deployment/shop
          unchanged: uid
          replicas: {min: 6}
        - {title: {en: At least 4 ready, fr: Au moins 4 prêts}, workload: shop, ready: {min: 4}}
      lesson:
        en: The scheduler places a pod once. Opening a node rebalances nothing until pods are replaced.
        fr: Le scheduler ne place un pod qu’une fois. Rouvrir un nœud ne rééquilibre rien tant que les pods ne sont pas remplacés.
    expect:
      - title: {en: Every node is open, fr: Tous les nœuds sont ouverts}
        node: [$N1, $N2, $N3]
        schedulable: true
      - title: {en: shop is ready on three nodes, fr: shop est prêt sur trois nœuds}
        workload: shop
        ready: {min: 6}
        nodeCount: {min: 3}
