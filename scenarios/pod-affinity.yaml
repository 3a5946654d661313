# yaml-language-server: $schema=../docs/scenario.schema.json
name: pod-affinity
title: {en: Pod affinity, fr: L'affinité entre Pods}
description:
  en: A front end follows its back end, to the same node or only to the same zone.
  fr: Un frontend suit son backend, sur le même nœud ou seulement dans la même zone.
demo: lab
needs: {nodes: 3, room: 7}
steps:
  - title: {en: Three nodes, fr: Trois nœuds}
    say:
      en: The back end will run on $N1. $N2 will be in its zone, and $N3 in another.
      fr: Le backend tournera sur $N1. $N2 sera dans sa zone, et $N3 dans une autre.
    pick: {as: [N1, N2, N3], nodes: "!lab-zone", confine: true}

  - title: {en: "Zone a: $N1 and $N2", fr: "Zone a : $N1 et $N2"}
    say:
      en: To Kubernetes, a zone is no more than the nodes that share a label's value.
      fr: Pour Kubernetes, une zone n'est rien d'autre que des nœuds qui partagent la valeur d'un label.
    note:
      en: In production the key is topology.kubernetes.io/zone. The drill needs two nodes in one zone, so it has its own.
      fr: En production, la clé est topology.kubernetes.io/zone. Il faut ici deux nœuds dans une zone, d'où une clé à part.
    label: {node: [$N1, $N2], with: lab-zone=a}

  - title: {en: "Zone b: $N3", fr: "Zone b : $N3"}
    say:
      en: This is the far one.
      fr: Celui-ci est le nœud lointain.
    label: {node: $N3, with: lab-zone=b}

  - title: {en: "Two front ends, no back end", fr: "Deux frontends, pas de backend"}
    say:
      en: Both must be near a back end. The topologyKey says how near, the same node for one and the same zone for the other.
      fr: Tous deux doivent être près d'un backend. La topologyKey dit à quel point, le même nœud pour l'un, la même zone pour l'autre.
    deploy:
      - name: front-node
        replicas: 2
        spec:
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname
                  labelSelector: {matchLabels: {app: backend}}
      - name: front-zone
        replicas: 2
        spec:
          affinity:
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: lab-zone
                  labelSelector: {matchLabels: {app: backend}}
    expect:
      title: {en: All four wait for it, fr: Les quatre l'attendent}
      pods: app in (front-node,front-zone)
      pending: 4
      reason: pod affinity

  - title: {en: Start the back end on $N1, fr: Lancer le backend sur $N1}
    say:
      en: As soon as it has a node, the front ends know where to go.
      fr: Dès qu'il a un nœud, les frontends savent où aller.
    deploy: {name: backend, on: $N1}
    expect:
      - title: {en: front-node shares its node, fr: front-node partage son nœud}
        pods: app=front-node
        ready: 2
        beside: {pods: app=backend}
      - title: {en: front-zone shares its zone, fr: front-zone partage sa zone}
        pods: app=front-zone
        ready: 2
        beside: {pods: app=backend, by: lab-zone}

  - title: {en: Cordon $N1, fr: Isoler $N1}
    say:
      en: The back end's node takes no more pods, just as if it were full.
      fr: Le nœud du backend n'accepte plus de Pods, comme s'il était plein.
    cordon: $N1

  - title: {en: Which one can grow?, fr: Lequel peut grandir ?}
    ask:
      question:
        en: Each front end is about to get a third replica. Where does each go?
        fr: Chaque frontend va recevoir un troisième réplica. Où ira chacun ?
      answer:
        en: The new front-zone pod goes to $N2, in the same zone. The new front-node pod has only $N1, and waits.
        fr: Celui de front-zone va sur $N2, dans la même zone. Celui de front-node n'a que $N1, et il attend.

  - title: {en: Scale front-zone, fr: Agrandir front-zone}
    say:
      en: A wide topology leaves the scheduler a way out.
      fr: Une topologie large laisse une issue au scheduler.
    scale: {workload: front-zone, replicas: 3}
    expect:
      - {title: {en: Three run in zone a, fr: Trois tournent en zone a}, pods: app=front-zone, ready: 3, notOn: $N3}
      - {title: {en: $N2 hosts some, fr: $N2 en héberge}, pods: app=front-zone, at: $N2, ready: {min: 1}}

  - title: {en: Scale front-node, fr: Agrandir front-node}
    say:
      en: A narrow one ties the front end's fate to a single machine.
      fr: Une topologie étroite lie le sort du frontend à une seule machine.
    scale: {workload: front-node, replicas: 3}
    expect: {title: {en: The third is Pending, fr: Le troisième est Pending}, pods: app=front-node, ready: 2, pending: 1}

  - title: {en: Uncordon $N1, fr: Remettre $N1 en service}
    say:
      en: The one node that will do is open again.
      fr: Le seul nœud qui convienne est rouvert.
    uncordon: $N1
    expect: {title: {en: It joins the back end, fr: Il rejoint le backend}, pods: app=front-node, ready: 3, on: $N1}
