# yaml-language-server: $schema=../docs/scenario.schema.json
name: node-selector
title: {en: nodeSelector, fr: nodeSelector}
description:
  en: A selector ties pods to labelled nodes. A wrong one stalls the rollout, until a label frees it.
  fr: Un sélecteur lie des Pods aux nœuds qui portent un label. S'il est faux, le rollout reste bloqué jusqu'à la pose du label.
demo: lab
needs: {nodes: 2, room: 3}
steps:
  - title: {en: Two nodes, fr: Deux nœuds}
    say:
      en: $N1 and $N2 will stand for machines with different disks.
      fr: $N1 et $N2 joueront des machines aux disques différents.
    pick: {as: [N1, N2], nodes: "!disque", confine: 3}

  - title: {en: Label $N1 disque=ssd, fr: Poser disque=ssd sur $N1}
    say:
      en: A label describes a node. By itself it draws no pod and turns none away.
      fr: Un label décrit un nœud. À lui seul, il n'attire aucun Pod et n'en repousse aucun.
    label: {node: $N1, with: disque=ssd}
    expect: {title: {en: $N1 has the label, fr: $N1 porte le label}, node: $N1, label: disque=ssd}

  - title: {en: A database that wants an SSD, fr: Une base qui exige un SSD}
    say:
      en: A nodeSelector is a filter. Nodes without the label are out, however much room they have.
      fr: Un nodeSelector est un filtre. Les nœuds sans ce label sont écartés, même s'ils ont de la place.
    deploy:
      name: db
      replicas: 2
      spec:
        nodeSelector: {disque: ssd}
    expect: {title: {en: Both pods run on $N1, fr: Les deux Pods tournent sur $N1}, pods: app=db, ready: 2, on: $N1}

  - title: {en: What if no node matches?, fr: Et si aucun nœud ne convient ?}
    ask:
      question:
        en: The selector is about to ask for nvme, which no node has. Does the database go down?
        fr: Le sélecteur va demander nvme, qu'aucun nœud ne porte. La base va-t-elle tomber ?
      answer:
        en: No. With two replicas, a rolling update stops an old pod only once a new one is ready, and none will be.
        fr: Non. Avec deux réplicas, un rolling update n'arrête un ancien Pod qu'une fois un nouveau prêt, et aucun ne le sera.

  - title: {en: Ask for disque=nvme, fr: Demander disque=nvme}
    say:
      en: The API server accepts the change without a word. The only sign of the mistake is a Pending pod.
      fr: Le serveur d'API accepte la modification sans rien dire. Seul un Pod Pending trahit l'erreur.
    patch:
      object: deployment/db
      with: {spec: {template: {spec: {nodeSelector: {disque: nvme}}}}}
    expect:
      - title: {en: The new pod matches no node, fr: Le nouveau Pod ne trouve aucun nœud}
        pods: app=db
        pending: 1
        reason: node affinity/selector
      - title: {en: The old two still run on $N1, fr: Les deux anciens tournent toujours sur $N1}
        pods: app=db
        ready: 2
        on: $N1
        for: 2s

  - title: {en: Why it is Pending, fr: Pourquoi il est Pending}
    say:
      en: The scheduler's message only counts the nodes. Here is what each one lacks.
      fr: Le message du scheduler ne fait que compter les nœuds. Voici ce qui manque à chacun.
    explain: {pods: app=db}

  - title: {en: Label $N2 disque=nvme, fr: Poser disque=nvme sur $N2}
    say:
      en: Nobody touches the Deployment. The scheduler tries again when a node changes, and the rollout goes on.
      fr: Personne ne touche au Deployment. Le scheduler réessaie dès qu'un nœud change, et le rollout reprend.
    label: {node: $N2, with: disque=nvme}
    expect:
      title: {en: The rollout ends on $N2, fr: Le rollout se termine sur $N2}
      pods: app=db
      rolledOut: true
      on: $N2
