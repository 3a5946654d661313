# yaml-language-server: $schema=../docs/scenario.schema.json
name: node-affinity
title: {en: Node affinity, fr: L'affinité de nœud}
description:
  en: Required and preferred rules, weights and scores, AND and OR, and the six operators.
  fr: Règles obligatoires et préférées, poids et scores, ET et OU, et les six opérateurs.
demo: lab
needs: {nodes: 3, room: 10}
steps:
  - title: {en: Three nodes, fr: Trois nœuds}
    say:
      en: $N2 and $N3 will each get a zone and a number of cores. $N1 will get neither.
      fr: $N2 et $N3 vont recevoir chacun une zone et un nombre de cœurs. $N1 n'aura ni l'un ni l'autre.
    pick: {as: [N1, N2, N3], nodes: "!lab-zone,!lab-cores", confine: true}

  - title: {en: "$N2: zone a, 4 cores", fr: "$N2 : zone a, 4 cœurs"}
    say:
      en: Affinity reads nothing but labels, so first the nodes need some.
      fr: L'affinité ne lit que des labels ; il faut donc commencer par en poser.
    note:
      en: The handout's key is "zone". This one is "lab-zone", so that a cluster's real zones are left alone.
      fr: La clé du support est « zone ». Ici, c'est « lab-zone », pour ne pas toucher aux vraies zones du cluster.
    label: {node: $N2, with: [lab-zone=a, lab-cores=4]}

  - title: {en: "$N3: zone b, 16 cores", fr: "$N3 : zone b, 16 cœurs"}
    say:
      en: Kubernetes does not check a label against the machine. It is whatever you say it is.
      fr: Kubernetes ne confronte pas un label à la machine. Il vous croit sur parole.
    label: {node: $N3, with: [lab-zone=b, lab-cores=16]}

  - title: {en: "Require a or b, prefer a", fr: "Exiger a ou b, préférer a"}
    say:
      en: The required rule is a filter, and rules out $N1. The preferred one is a score, and favours $N2.
      fr: La règle obligatoire est un filtre, qui écarte $N1. La règle préférée est un score, qui avantage $N2.
    deploy:
      name: app-zone
      replicas: 4
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions: [{key: lab-zone, operator: In, values: [a, b]}]
            preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 100
                preference:
                  matchExpressions: [{key: lab-zone, operator: In, values: [a]}]
    expect:
      - {title: {en: None is on $N1, fr: Aucun n'est sur $N1}, pods: app=app-zone, ready: 4, notOn: $N1}
      - {title: {en: Most are on $N2, fr: La plupart sont sur $N2}, pods: app=app-zone, at: $N2, ready: {min: 3}}

  - title: {en: Are weights shares?, fr: Les poids sont-ils des parts ?}
    ask:
      question:
        en: Zone b gets a weight of 80, and zone a 20. Does one pod in five go to zone a?
        fr: La zone b reçoit un poids de 80, la zone a un poids de 20. Un Pod sur cinq ira-t-il en zone a ?
      answer:
        en: No. Weights are points, not odds. Every pod goes to the node with the highest total.
        fr: Non. Les poids sont des points, pas des probabilités. Chaque Pod va sur le nœud qui en totalise le plus.

  - title: {en: Weights of 80 and 20, fr: Des poids de 80 et 20}
    say:
      en: This pod requires nothing, so all three nodes are in the running.
      fr: Ce Pod n'exige rien ; les trois nœuds sont donc en lice.
    deploy:
      name: weighted
      spec:
        affinity:
          nodeAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 80
                preference:
                  matchExpressions: [{key: lab-zone, operator: In, values: [b]}]
              - weight: 20
                preference:
                  matchExpressions: [{key: lab-zone, operator: In, values: [a]}]
    expect: {title: {en: $N3 wins, fr: $N3 l'emporte}, pods: app=weighted, ready: 1, on: $N3}

  - title: {en: Read the scores, fr: Lire les scores}
    say:
      en: The best sum of weights is scaled to 100, and this score counts double. So 80 gives 200 points, and 20 gives 50.
      fr: La meilleure somme de poids est ramenée à 100, et ce score compte double. 80 donne donc 200 points, et 20 en donne 50.
    explain: {pods: app=weighted}

  - title: {en: Will they be evicted?, fr: Seront-ils évincés ?}
    ask:
      question:
        en: $N2 is about to lose the zone label that app-zone requires. What becomes of the pods there?
        fr: $N2 va perdre le label de zone qu'exige app-zone. Que deviennent les Pods qui s'y trouvent ?
      answer:
        en: They stay. IgnoredDuringExecution means that the rule is checked once, when the pod is placed.
        fr: Ils restent. IgnoredDuringExecution signifie que la règle n'est vérifiée qu'une fois, au placement du Pod.

  - title: {en: Take the zone off $N2, fr: Retirer la zone de $N2}
    say:
      en: These pods now run on a node where they could no longer be placed.
      fr: Ces Pods tournent désormais sur un nœud où ils ne pourraient plus être placés.
    label: {node: $N2, with: lab-zone-}
    expect:
      - {title: {en: The label is gone, fr: Le label est retiré}, node: $N2, label: lab-zone-}
      - {title: {en: No pod moves, fr: Aucun Pod ne bouge}, pods: app=app-zone, moved: 0, ready: 4, for: 3s}

  - title: {en: Put the zone back, fr: Remettre la zone}
    say:
      en: The rest of the exercise needs it.
      fr: La suite de l'exercice en a besoin.
    label: {node: $N2, with: lab-zone=a}

  - title: {en: AND within a term, fr: ET au sein d'un terme}
    say:
      en: One term, two expressions. A node must be in zone a and have over 8 cores, and none does both.
      fr: Un terme, deux expressions. Le nœud doit être en zone a et avoir plus de 8 cœurs ; aucun ne réunit les deux.
    deploy:
      name: both
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions:
                    - {key: lab-zone, operator: In, values: [a]}
                    - {key: lab-cores, operator: Gt, values: ["8"]}
    expect:
      title: {en: The pod stays Pending, fr: Le Pod reste Pending}
      pods: app=both
      pending: 1
      reason: node affinity/selector

  - title: {en: OR between terms, fr: OU entre les termes}
    say:
      en: The same expressions in two terms, and either will do. A DaemonSet puts a pod on every node that matches.
      fr: Les mêmes expressions en deux termes, et l'une des deux suffit. Un DaemonSet met un Pod sur chaque nœud qui convient.
    deploy:
      name: either
      kind: DaemonSet
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchExpressions: [{key: lab-zone, operator: In, values: [a]}]
                - matchExpressions: [{key: lab-cores, operator: Gt, values: ["8"]}]
    expect:
      title: {en: $N2 and $N3 both match, fr: $N2 et $N3 conviennent tous deux}
      pods: app=either
      rolledOut: true
      ready: 2
      on: [$N2, $N3]

  - title: {en: Does NotIn need the label?, fr: NotIn exige-t-il le label ?}
    ask:
      question:
        en: $N1 has no zone at all. Does it match "lab-zone NotIn [a]"?
        fr: $N1 n'a aucune zone. Satisfait-il « lab-zone NotIn [a] » ?
      answer:
        en: Yes. A missing label is in no list. To rule such nodes out, add Exists to the same term.
        fr: Oui. Un label absent ne figure dans aucune liste. Pour écarter ces nœuds, ajoutez Exists au même terme.

  - title: {en: The six operators, fr: Les six opérateurs}
    say:
      en: One DaemonSet for each, so the map shows what each one matches. Gt and Lt compare whole numbers, strictly.
      fr: Un DaemonSet par opérateur ; la carte montre ainsi ce que chacun retient. Gt et Lt comparent des entiers, strictement.
    note:
      en: The guide says that Exists ignores its values. The API server refuses a manifest that gives it any.
      fr: D'après le guide, Exists ignore ses valeurs. En fait, le serveur d'API refuse un manifeste qui lui en donne.
    deploy:
      - name: in
        kind: DaemonSet
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{key: lab-zone, operator: In, values: [a]}]
      - name: not-in
        kind: DaemonSet
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{key: lab-zone, operator: NotIn, values: [a]}]
      - name: exists
        kind: DaemonSet
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{key: lab-zone, operator: Exists}]
      - name: does-not-exist
        kind: DaemonSet
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{key: lab-zone, operator: DoesNotExist}]
      - name: gt
        kind: DaemonSet
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{key: lab-cores, operator: Gt, values: ["4"]}]
      - name: lt
        kind: DaemonSet
        spec:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{key: lab-cores, operator: Lt, values: ["16"]}]
    expect:
      - {title: "In [a] → $N2", pods: app=in, rolledOut: true, ready: 1, on: $N2}
      - {title: "NotIn [a] → $N1, $N3", pods: app=not-in, rolledOut: true, ready: 2, on: [$N1, $N3]}
      - {title: "Exists → $N2, $N3", pods: app=exists, rolledOut: true, ready: 2, on: [$N2, $N3]}
      - {title: DoesNotExist → $N1, pods: app=does-not-exist, rolledOut: true, ready: 1, on: $N1}
      - {title: Gt 4 → $N3, pods: app=gt, rolledOut: true, ready: 1, on: $N3}
      - {title: Lt 16 → $N2, pods: app=lt, rolledOut: true, ready: 1, on: $N2}
