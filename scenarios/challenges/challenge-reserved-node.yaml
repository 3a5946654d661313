# yaml-language-server: $schema=../../docs/scenario.schema.json
name: challenge-reserved-node
title: {en: Locked out of its own node, fr: À la porte de son propre nœud}
description:
  en: A node is reserved for batch work, and turns even that away.
  fr: Un nœud est réservé aux traitements batch, et les refuse eux aussi.
demo: lab
needs: {nodes: 2, room: 4}
steps:
  - pick: {as: reserved, confine: 3}
  - label: {node: $reserved, with: reserve=batch}
  - taint: {node: $reserved, with: "reserve=batch:NoSchedule"}
  - deploy: {name: batch, replicas: 2, spec: {nodeSelector: {reserve: batch}}}
    expect: {workload: batch, pending: 2}
  - challenge:
      goal:
        en: Get batch running on $reserved, which must stay closed to everything else.
        fr: Faites tourner batch sur $reserved, qui doit rester fermé à tout le reste.
      hints:
        - en: The nodeSelector draws batch to $reserved. What pushes it back? (w, or kubectl describe pod)
          fr: Le nodeSelector attire batch sur $reserved. Qu’est-ce qui le repousse ? (w, ou kubectl describe pod)
        - en: The taint must stay, so it is the pods that need something more.
          fr: Le taint doit rester ; c’est donc aux pods qu’il manque quelque chose.
        - en: "Edit batch (E, or kubectl edit). In its pod spec, add tolerations: [{key: reserve, value: batch}]"
          fr: "Modifiez batch (E, ou kubectl edit). Dans la spec du pod, ajoutez tolerations: [{key: reserve, value: batch}]"
      invariants:
        - title: {en: Keep the taint, fr: Garder le taint}
          node: $reserved
          taint: "reserve=batch:NoSchedule"
        - title: {en: Keep batch and its nodeSelector, fr: Garder batch et son nodeSelector}
          object: deployment/batch
          unchanged: [nodeSelector, nodeName]
        - {title: {en: Keep two replicas, fr: Garder deux réplicas}, object: deployment/batch, replicas: {min: 2}}
        - {title: {en: batch runs nowhere else, fr: batch ne tourne pas ailleurs}, workload: batch, onlyOn: $reserved}
      lesson:
        en: A reserved node takes three things. The taint keeps others out, the toleration lets batch in, and the selector leads it there.
        fr: Réserver un nœud demande trois choses. Le taint écarte les autres, la toleration laisse entrer batch, le sélecteur l’y conduit.
    expect:
      title: {en: batch is ready on $reserved, fr: batch est prêt sur $reserved}
      workload: batch
      ready: {min: 2}
      on: $reserved
