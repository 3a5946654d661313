# yaml-language-server: $schema=../docs/scenario.schema.json
name: dedicated-node
title: {en: A dedicated node, fr: Un nœud dédié}
description:
  en: A taint repels, a toleration only permits, and it takes a selector as well to reserve a node.
  fr: Un taint repousse, une toleration ne fait qu'autoriser, et il faut en plus un sélecteur pour réserver un nœud.
demo: lab
needs: {nodes: 3, room: 14}
steps:
  - title: {en: Three nodes, fr: Trois nœuds}
    say:
      en: $N3 will be set aside for batch work. $N1 and $N2 stay open to all.
      fr: $N3 sera réservé aux traitements batch. $N1 et $N2 restent ouverts à tous.
    pick: {as: [N3, N1, N2], nodes: "!dedie", confine: true}

  - title: {en: A pod that was there first, fr: Un Pod déjà sur place}
    say:
      en: It settles on $N3 before the taint, and tolerates nothing.
      fr: Il s'installe sur $N3 avant le taint, et ne tolère rien.
    deploy: {name: resident, on: $N3}
    expect: {title: {en: It runs on $N3, fr: Il tourne sur $N3}, pods: app=resident, ready: 1, on: $N3}

  - title: {en: Taint $N3 with NoSchedule, fr: Poser un taint NoSchedule sur $N3}
    say:
      en: With a selector, the pod chooses. With a taint, the node does. NoSchedule bars the door and evicts no one.
      fr: Avec un sélecteur, c'est le Pod qui choisit ; avec un taint, c'est le nœud. NoSchedule ferme la porte sans évincer personne.
    taint: {node: $N3, with: "dedie=batch:NoSchedule"}
    expect: {title: {en: The resident stays, fr: Le Pod déjà là reste}, pods: app=resident, moved: 0, ready: 1, for: 2s}

  - title: {en: Six ordinary pods, fr: Six Pods ordinaires}
    say:
      en: They have no toleration, so $N3 is filtered out before any score is given.
      fr: Ils n'ont pas de toleration ; $N3 est donc écarté avant même le calcul des scores.
    deploy: {name: normal, replicas: 6}
    expect: {title: {en: None is on $N3, fr: Aucun n'est sur $N3}, pods: app=normal, ready: 6, notOn: $N3}

  - title: {en: Is a toleration enough?, fr: Une toleration suffit-elle ?}
    ask:
      question:
        en: The next six pods tolerate the taint. Will they all go to $N3?
        fr: Les six prochains Pods tolèrent le taint. Iront-ils tous sur $N3 ?
      answer:
        en: No. A toleration opens the door, and does nothing to draw the pod in.
        fr: Non. Une toleration ouvre la porte, mais ne fait rien pour attirer le Pod.

  - title: {en: A toleration alone, fr: Une toleration seule}
    say:
      en: For these pods, $N3 is just one node among three.
      fr: Pour ces Pods, $N3 n'est qu'un nœud parmi trois.
    deploy:
      name: batch-tol
      replicas: 6
      spec:
        tolerations: [{key: dedie, operator: Equal, value: batch, effect: NoSchedule}]
    expect:
      - {title: {en: Six are ready, fr: Les six sont prêts}, pods: app=batch-tol, ready: 6}
      - title: {en: Not all are on $N3, fr: Ils ne sont pas tous sur $N3}
        pods: app=batch-tol
        at: [$N1, $N2]
        ready: {min: 1}

  - title: {en: Label $N3 as well, fr: Poser aussi un label sur $N3}
    say:
      en: A selector cannot see taints, so the node needs a label too. Their sharing a name is only a habit.
      fr: Un sélecteur ne voit pas les taints ; il faut donc aussi un label. Leur donner le même nom n'est qu'une habitude.
    label: {node: $N3, with: dedie=batch}

  - title: {en: Add a selector, fr: Ajouter un sélecteur}
    say:
      en: The taint keeps the others out, the toleration lets these in, and the selector keeps them there.
      fr: Le taint tient les autres à l'écart, la toleration laisse entrer ceux-ci, et le sélecteur les y cantonne.
    patch:
      object: deployment/batch-tol
      with: {spec: {template: {spec: {nodeSelector: {dedie: batch}}}}}
    expect: {title: {en: All six are on $N3, fr: Les six sont sur $N3}, pods: app=batch-tol, rolledOut: true, on: $N3}

  - title: {en: A toleration that is nearly right, fr: Une toleration presque juste}
    say:
      en: Key, value and effect must all agree. Here the value is "batches", and nothing points the slip out.
      fr: La clé, la valeur et l'effet doivent tous concorder. Ici la valeur est « batches », et rien ne signale la faute.
    deploy:
      name: typo
      spec:
        nodeSelector: {dedie: batch}
        tolerations: [{key: dedie, operator: Equal, value: batches, effect: NoSchedule}]
    expect:
      title: {en: It stays Pending, fr: Il reste Pending}
      pods: app=typo
      pending: 1
      reason: untolerated taint

  - title: {en: Cordon $N3, fr: Isoler $N3}
    say:
      en: Suppose that it is due for maintenance. It is now closed twice over, since a cordon is a taint too.
      fr: Supposons qu'il parte en maintenance. Le voilà fermé à double tour, car un cordon est lui aussi un taint.
    cordon: $N3

  - title: {en: The tolerate-all trap, fr: Le piège du passe-partout}
    say:
      en: Exists with no key tolerates every taint, even a cordon or a dead node's. Keep it for node agents.
      fr: Exists sans clé tolère tous les taints, même celui d'un cordon ou d'un nœud en panne. Réservez-le aux agents de nœud.
    deploy:
      name: passe-partout
      spec:
        nodeSelector: {dedie: batch}
        tolerations: [{operator: Exists}]
    expect:
      title: {en: It lands on the closed node, fr: Il se pose sur le nœud fermé}
      pods: app=passe-partout
      ready: 1
      on: $N3

  - title: {en: Uncordon $N3, fr: Remettre $N3 en service}
    say:
      en: This lifts the cordon alone. The batch taint is still there.
      fr: Cela ne lève que le cordon. Le taint batch est toujours là.
    uncordon: $N3

  - title: {en: Soften it to PreferNoSchedule, fr: L'adoucir en PreferNoSchedule}
    say:
      en: The taint becomes a score instead of a filter. A pod with nowhere else to go is let in.
      fr: Le taint devient un score au lieu d'un filtre. Un Pod qui ne peut aller nulle part ailleurs est accepté.
    taint: {node: $N3, with: ["dedie=batch:PreferNoSchedule", "dedie=batch:NoSchedule-"]}
    expect: {title: {en: The Pending pod starts on $N3, fr: Le Pod Pending démarre sur $N3}, pods: app=typo, ready: 1, on: $N3}

  - title: {en: Pods that have a choice, fr: Des Pods qui ont le choix}
    say:
      en: These could go anywhere, and $N3 comes last on their list.
      fr: Ceux-ci pourraient aller n'importe où, et $N3 arrive en dernier sur leur liste.
    deploy: {name: flexible, replicas: 3}
    expect: {title: {en: They avoid $N3, fr: Ils évitent $N3}, pods: app=flexible, ready: 3, notOn: $N3}

  - title: {en: Remove the taint, fr: Retirer le taint}
    say:
      en: The same command with a dash at the end takes it off.
      fr: La même commande, suivie d'un tiret, le retire.
    taint: {node: $N3, with: "dedie=batch:PreferNoSchedule-"}
    expect: {title: {en: The taint is gone, fr: Le taint est retiré}, node: $N3, taint: dedie-}
