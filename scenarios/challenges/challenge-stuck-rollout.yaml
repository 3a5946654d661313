# yaml-language-server: $schema=../../docs/scenario.schema.json
name: challenge-stuck-rollout
title: {en: The rollout that never ends, fr: La mise à jour sans fin}
description:
  en: A new version was deployed, and the old one still serves every request.
  fr: Une nouvelle version a été déployée, et l’ancienne sert encore toutes les requêtes.
demo: lab
needs: {nodes: 3, room: 3}
steps:
  - pick: {as: [N2, N3, N1], confine: true}
  - deploy:
      name: front
      replicas: 3
      spec:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: front}}}
    expect: {workload: front, ready: 3}
  - patch:
      object: deployment/front
      with:
        spec:
          strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}}
          template: {metadata: {labels: {version: v2}}}
    expect: {workload: front, ready: 3, pending: 1}
  - challenge:
      goal:
        en: Finish the rollout of front to v2, one replica to a node, without falling below 2 ready.
        fr: Terminez le passage de front en v2, un réplica par nœud, sans descendre sous 2 pods prêts.
      hints:
        - en: Why is the new pod Pending? (w, or kubectl describe pod)
          fr: Pourquoi le nouveau pod est-il Pending ? (w, ou kubectl describe pod)
        - en: The new pod waits for a free node, and the old ones wait for the new pod. One has to go first.
          fr: Le nouveau pod attend un nœud libre, et les anciens attendent le nouveau. Il faut que l’un d’eux parte d’abord.
        - en: Edit front (E, or kubectl edit), and set strategy.rollingUpdate.maxUnavailable to 1.
          fr: Modifiez front (E, ou kubectl edit), et passez strategy.rollingUpdate.maxUnavailable à 1.
      invariants:
        - title: {en: Keep front with v2 and its anti-affinity, fr: Garder front avec sa v2 et son anti-affinité}
          object: deployment/front
          unchanged: [labels, affinity, nodeName]
        - {title: {en: At least 2 ready, fr: Au moins 2 prêts}, workload: front, ready: {min: 2}}
      lesson:
        en: With three replicas, the default 25% lets none be unavailable. With no node to spare, allow one.
        fr: Avec trois réplicas, les 25 % par défaut n’autorisent aucun pod indisponible. Sans nœud de réserve, il faut en permettre un.
    expect:
      title: {en: Three replicas run v2, fr: Trois réplicas tournent en v2}
      workload: front
      rolledOut: true
      ready: {min: 3}
