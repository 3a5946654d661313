# yaml-language-server: $schema=../docs/scenario.schema.json
name: anti-affinity
title: {en: Anti-affinity and spreading, fr: Anti-affinité et répartition}
description:
  en: A hard rule leaves the fourth replica Pending on three nodes. Two soft ones place it.
  fr: Sur trois nœuds, une règle stricte laisse le quatrième réplica Pending. Deux règles souples le placent.
demo: lab
needs: {nodes: 3, room: 5}
steps:
  - title: {en: Three nodes, fr: Trois nœuds}
    say:
      en: The exercise keeps to $N1, $N2 and $N3, so that it can run out of nodes.
      fr: L'exercice se limite à $N1, $N2 et $N3, pour que les nœuds viennent à manquer.
    pick: {as: [N1, N2, N3], confine: true}

  - title: {en: Never two on a node, fr: Jamais deux sur un nœud}
    say:
      en: Each replica refuses any node that already has a pod with its own label. One failure can then cost only one.
      fr: Chaque réplica refuse tout nœud où tourne déjà un Pod portant son label. Une panne ne peut alors en coûter qu'un.
    deploy:
      name: web-ha
      replicas: 3
      spec:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - topologyKey: kubernetes.io/hostname
                labelSelector: {matchLabels: {app: web-ha}}
    expect: {title: {en: One pod on each node, fr: Un Pod par nœud}, pods: app=web-ha, ready: 3, nodeCount: 3}

  - title: {en: And a fourth?, fr: Et un quatrième ?}
    ask:
      question:
        en: All three nodes have room to spare. Where does a fourth replica go?
        fr: Les trois nœuds ont encore de la place. Où ira un quatrième réplica ?
      answer:
        en: Nowhere. A required rule is never bent, so it waits for a fourth node. So would the extra pod of a rollout.
        fr: Nulle part. Une règle obligatoire ne plie jamais ; il attend un quatrième nœud, comme le ferait le Pod en plus d'un rollout.

  - title: {en: Scale to four, fr: Passer à quatre réplicas}
    say:
      en: The pod is created at once. It is the scheduler that finds no node for it.
      fr: Le Pod est créé aussitôt. C'est le scheduler qui ne lui trouve aucun nœud.
    scale: {workload: web-ha, replicas: 4}
    expect:
      title: {en: The fourth stays Pending, fr: Le quatrième reste Pending}
      pods: app=web-ha
      ready: 3
      pending: 1
      reason: anti-affinity
      for: 2s

  - title: {en: Who repels it, fr: Qui le repousse}
    say:
      en: On each node, one of its own siblings stands in the way.
      fr: Sur chaque nœud, c'est un de ses semblables qui lui barre la route.
    explain: {pods: app=web-ha}

  - title: {en: Preferred anti-affinity, fr: L'anti-affinité préférée}
    say:
      en: As a preference, the same rule only lowers a node's score. Pods keep apart while they can, then share.
      fr: En simple préférence, la même règle ne fait que baisser le score d'un nœud. Les Pods s'évitent tant qu'ils peuvent, puis cohabitent.
    deploy:
      name: web-soft
      replicas: 4
      spec:
        affinity:
          podAntiAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 100
                podAffinityTerm:
                  topologyKey: kubernetes.io/hostname
                  labelSelector: {matchLabels: {app: web-soft}}
    expect:
      title: {en: All four run on three nodes, fr: Les quatre tournent sur trois nœuds}
      pods: app=web-soft
      ready: 4
      nodeCount: 3

  - title: {en: A soft spread, fr: Une répartition souple}
    say:
      en: A spread constraint counts pods rather than forbidding them. With ScheduleAnyway it never leaves one Pending.
      fr: Une contrainte de répartition compte les Pods au lieu de les interdire. Avec ScheduleAnyway, elle n'en laisse aucun Pending.
    deploy:
      name: web-spread
      replicas: 4
      spec:
        topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: ScheduleAnyway
            labelSelector: {matchLabels: {app: web-spread}}
    expect:
      title: {en: "All four run, with a skew of at most 1", fr: "Les quatre tournent, avec un écart d'au plus 1"}
      pods: app=web-spread
      ready: 4
      spread: {maxSkew: 1}
