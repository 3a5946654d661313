# yaml-language-server: $schema=../docs/scenario.schema.json
name: drain-under-pdb
title: {en: Drain under a budget, fr: Drain et PodDisruptionBudget}
description:
  en: A budget that allows no disruption blocks a drain, and a looser one lets it through.
  fr: Un budget qui n'autorise aucune perturbation bloque un drain ; un budget plus souple le laisse passer.
demo: lab
needs: {nodes: 2, room: 4}
steps:
  - title: {en: Choose the node, fr: Choisir le nœud}
    say:
      en: $target is due for maintenance, and has to be emptied first.
      fr: $target doit passer en maintenance, et il faut d'abord le vider.
    pick: {as: target, confine: 3}

  - title: {en: Three critical replicas, fr: Trois réplicas critiques}
    say:
      en: They are spread evenly, so at least one runs on $target.
      fr: Ils sont répartis également, donc au moins un tourne sur $target.
    highlight: replicas
    deploy:
      name: critique
      replicas: 3
      spec:
        topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: DoNotSchedule
            nodeTaintsPolicy: Honor
            labelSelector: {matchLabels: {app: critique}}
    expect:
      - {title: {en: Three are ready, fr: Les trois sont prêts}, pods: app=critique, ready: 3}
      - title: {en: At least one is on $target, fr: Au moins un est sur $target}
        pods: app=critique
        at: $target
        ready: {min: 1}

  - title: {en: "A budget of minAvailable: 3", fr: "Un budget minAvailable: 3"}
    say:
      en: Three must be available and there are three, so not one may be disrupted.
      fr: Il en faut trois de disponibles et il y en a trois ; pas un seul ne peut donc être perturbé.
    apply:
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: critique-pdb}
      spec:
        minAvailable: 3
        selector: {matchLabels: {app: critique}}
    expect:
      title: {en: It allows no disruption, fr: Il n'autorise aucune perturbation}
      budget: critique-pdb
      allows: 0

  - title: {en: "Drain: the budget refuses", fr: "Drain : le budget refuse"}
    say:
      en: A drain cordons the node, then asks to evict each pod. The API server checks the budget, and says no.
      fr: Un drain isole le nœud, puis demande l'éviction de chaque Pod. Le serveur d'API consulte le budget et dit non.
    note:
      en: The handout drains every pod and waits 40 s. This drain takes only the drill's own, and gives up after 3 s.
      fr: Le support évince tous les Pods et attend 40 s. Ce drain ne prend que ceux de l'exercice et renonce après 3 s.
    drain: {node: $target, ignoreDaemonsets: true, deleteEmptydirData: true, timeout: 3s}
    refused: disruption budget
    expect:
      - {title: {en: No pod has moved, fr: Aucun Pod n'a bougé}, pods: app=critique, moved: 0, ready: 3}
      - {title: {en: $target stays cordoned, fr: $target reste isolé}, node: $target, cordoned: true}

  - title: {en: What now?, fr: Que faire ?}
    ask:
      question:
        en: The drain is stuck on a budget. What can you do, short of deleting it?
        fr: Le drain bute sur un budget. Que pouvez-vous faire sans le supprimer ?
      answer:
        en: Add a replica, so that there is one to spare, or loosen the budget to let one pod go at a time.
        fr: Ajouter un réplica pour en avoir un de réserve, ou assouplir le budget pour laisser partir un Pod à la fois.

  - title: {en: "Relax it to maxUnavailable: 1", fr: "L'assouplir en maxUnavailable: 1"}
    say:
      en: A budget takes one of the two fields, so the patch removes minAvailable as it adds maxUnavailable.
      fr: Un budget ne prend qu'un des deux champs ; le patch retire donc minAvailable en ajoutant maxUnavailable.
    patch:
      object: pdb/critique-pdb
      with: {spec: {minAvailable: null, maxUnavailable: 1}}
    expect:
      title: {en: It allows one disruption, fr: Il autorise une perturbation}
      budget: critique-pdb
      allows: 1
      within: 30s

  - title: {en: Drain again, fr: Relancer le drain}
    say:
      en: Pods now leave one at a time, each once the replacement of the last is ready.
      fr: Les Pods partent maintenant un par un, chacun une fois le remplaçant du précédent prêt.
    note:
      en: Again only the drill's own pods are evicted.
      fr: Là encore, seuls les Pods de l'exercice sont évincés.
    drain: {node: $target, ignoreDaemonsets: true, deleteEmptydirData: true, timeout: 90s}
    expect:
      title: {en: All are ready on other nodes, fr: Tous sont prêts sur d'autres nœuds}
      pods: app=critique
      moved: {min: 1}
      cause: eviction
      notOn: $target
      # The presenter may have added the replica to spare.
      ready: {min: 3}
      rolledOut: true

  - title: {en: Uncordon $target, fr: Remettre $target en service}
    say:
      en: A drain never lifts its cordon. Until someone does, the node takes no new pod.
      fr: Un drain ne lève jamais son cordon. Tant que personne ne le fait, le nœud n'accepte aucun nouveau Pod.
    uncordon: $target
    expect:
      title: {en: $target is ready and schedulable, fr: $target est prêt et planifiable}
      node: $target
      ready: true
      cordoned: false
