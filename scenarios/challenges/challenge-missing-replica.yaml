# yaml-language-server: $schema=../../docs/scenario.schema.json
name: challenge-missing-replica
title: {en: The missing replica, fr: Le réplica manquant}
description:
  en: Two replicas run and the third stays Pending, the morning after a maintenance.
  fr: Au lendemain d’une maintenance, deux réplicas tournent et le troisième reste Pending.
demo: lab
needs: {nodes: 3, room: 3}
steps:
  - pick: {as: [N2, N3, N1], confine: true}
  - cordon: $N2
  - deploy:
      name: web
      replicas: 3
      spec:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
    expect: {workload: web, ready: 2, pending: 1}
  - challenge:
      goal:
        en: web wants three replicas, each on a node of its own. Get the third running.
        fr: web veut trois réplicas, chacun sur son propre nœud. Faites démarrer le troisième.
      hints:
        - en: Ask why the pod is Pending (w, or kubectl describe pod). Each node has its reason.
          fr: Demandez pourquoi le pod est Pending (w, ou kubectl describe pod). Chaque nœud a sa raison.
        - en: Two nodes have a replica already. What is the status of the other?
          fr: Deux nœuds ont déjà un réplica. Dans quel état est l’autre ?
        - en: Nobody put $N2 back in service. Press u on it, or run kubectl uncordon $N2.
          fr: Personne n’a remis $N2 en service. Tapez u dessus, ou kubectl uncordon $N2.
      invariants:
        - title: {en: Keep web and its placement rules, fr: Garder web et ses règles de placement}
          object: deployment/web
          unchanged: [affinity, tolerations, nodeName]
        - {title: {en: Keep three replicas, fr: Garder trois réplicas}, object: deployment/web, replicas: {min: 3}}
      lesson:
        en: A cordon outlasts the maintenance. Once it is lifted, the scheduler retries Pending pods by itself.
        fr: Un cordon survit à la maintenance. Une fois levé, le scheduler reprend de lui-même les pods Pending.
    expect:
      title: {en: web is ready on three nodes, fr: web est prêt sur trois nœuds}
      workload: web
      ready: {min: 3}
      nodeCount: {min: 3}
