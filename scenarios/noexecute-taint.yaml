# yaml-language-server: $schema=../docs/scenario.schema.json
name: noexecute-taint
title: {en: The NoExecute effect, fr: L'effet NoExecute}
description:
  en: A NoExecute taint sends some pods away at once, one after a countdown, and leaves one in place.
  fr: Un taint NoExecute chasse des Pods sur-le-champ, un autre après un délai, et en laisse un en place.
demo: lab
needs: {nodes: 2, room: 6}
steps:
  - title: {en: Choose the node, fr: Choisir le nœud}
    say:
      en: The taint will go on $target. It cannot spare other people's pods, so the node with the fewest is best.
      fr: Le taint ira sur $target. Il n'épargne pas les Pods des autres ; mieux vaut donc le nœud qui en a le moins.
    pick: {as: target, confine: 3}

  - title: {en: "Six replicas, no toleration", fr: "Six réplicas, aucune toleration"}
    say:
      en: These pods tolerate nothing. They are spread evenly, so some of them run on $target.
      fr: Ces Pods ne tolèrent rien. Ils sont répartis également, donc certains tournent sur $target.
    highlight: replicas
    deploy:
      name: evincables
      replicas: 6
      spec:
        topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: DoNotSchedule
            nodeTaintsPolicy: Honor
            labelSelector: {matchLabels: {app: evincables}}
    expect:
      - {title: {en: Six are ready, fr: Les six sont prêts}, pods: app=evincables, ready: 6}
      - title: {en: Some are on $target, fr: Certains sont sur $target}
        pods: app=evincables
        at: $target
        ready: {min: 1}

  - title: {en: Two pods that tolerate it, fr: Deux Pods qui le tolèrent}
    say:
      en: Both go on $target. "patient" puts up with the taint for 4 seconds, and "tolerant" for as long as it lasts.
      fr: Tous deux vont sur $target. « patient » supporte le taint 4 secondes, « tolerant » aussi longtemps qu'il dure.
    note:
      en: They are bare pods, so nothing recreates them. A replacement for "patient" would come back and leave in a loop.
      fr: Ce sont des Pods nus, que rien ne recrée. Un remplaçant de « patient » reviendrait et repartirait en boucle.
    deploy:
      - name: patient
        kind: Pod
        on: $target
        spec:
          tolerations: [{key: urgence, operator: Exists, effect: NoExecute, tolerationSeconds: 4}]
      - name: tolerant
        kind: Pod
        on: $target
        spec:
          tolerations: [{key: urgence, operator: Exists, effect: NoExecute}]
    expect:
      title: {en: Both run on $target, fr: Les deux tournent sur $target}
      pods: app in (patient,tolerant)
      on: $target
      ready: 2

  - title: {en: Taint $target with NoExecute, fr: Poser le taint NoExecute sur $target}
    say:
      en: NoSchedule would only turn new pods away. NoExecute also deletes those already there, and no budget can stop it.
      fr: NoSchedule n'écarterait que les nouveaux Pods. NoExecute supprime aussi ceux déjà là, et aucun budget ne l'arrête.
    taint: {node: $target, with: "urgence=oui:NoExecute"}
    expect:
      - title: {en: Pods with no toleration leave at once, fr: Les Pods sans toleration partent aussitôt}
        pods: app=evincables
        moved: {min: 1}
        cause: taint
        within: 30s
      - title: {en: They are ready again elsewhere, fr: Ils sont de nouveau prêts ailleurs}
        pods: app=evincables
        notOn: $target
        ready: {min: 6}
      - title: {en: patient leaves after its countdown, fr: patient part à la fin de son délai}
        pods: app=patient
        moved: 1
        cause: taint
        after: 3s
        within: 30s
      - title: {en: tolerant stays, fr: tolerant reste}
        pods: app=tolerant
        on: $target
        ready: 1
        for: 5s

  - title: {en: Will they come back?, fr: Vont-ils revenir ?}
    ask:
      question:
        en: Once the taint is removed, do the evicted pods return to $target?
        fr: Une fois le taint retiré, les Pods évincés reviennent-ils sur $target ?
      answer:
        en: No. The scheduler places a pod once and never moves it. Only new pods will land there.
        fr: Non. Le scheduler place un Pod une fois et ne le déplace jamais. Seuls de nouveaux Pods y arriveront.

  - title: {en: Remove the taint, fr: Retirer le taint}
    say:
      en: A forgotten taint keeps everyone off the node, so it comes off as soon as the point is made.
      fr: Un taint oublié tient tout le monde à l'écart du nœud ; on le retire dès la démonstration faite.
    taint: {node: $target, with: "urgence=oui:NoExecute-"}
    expect:
      - {title: {en: The taint is gone, fr: Le taint est retiré}, node: $target, taint: "urgence:NoExecute-"}
      - title: {en: No pod moves back, fr: Aucun Pod ne revient}
        pods: app=evincables
        notOn: $target
        ready: {min: 6}
        for: 1s
