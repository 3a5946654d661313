# yaml-language-server: $schema=../docs/scenario.schema.json
name: node-failure
title: {en: A node fails, fr: La panne d'un nœud}
description:
  en: Kubernetes takes about six minutes to replace a dead node's pods, and never replaces a StatefulSet's by itself.
  fr: Kubernetes met environ six minutes à remplacer les Pods d'un nœud mort, et ne remplace jamais seul ceux d'un StatefulSet.
demo: lab
needs: {nodes: 2, room: 2, simulated: true}
steps:
  - title: {en: Choose the node, fr: Choisir le nœud}
    say:
      en: $target is about to lose power. This runs only on a simulated cluster.
      fr: $target va subir une coupure de courant. Cet exercice ne se joue que sur un cluster simulé.
    pick: {as: target, confine: 3}

  - title: {en: A Deployment and a StatefulSet, fr: Un Deployment et un StatefulSet}
    say:
      en: Each has one pod on $target. Like any pod, they are given a toleration of 300 seconds for an unreachable node.
      fr: Chacun a un Pod sur $target. Comme tout Pod, ils reçoivent d'office une toleration de 300 secondes pour un nœud injoignable.
    highlight: replicas
    deploy:
      - name: web
        spec: &preferTarget
          affinity:
            nodeAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  preference:
                    matchFields: [{key: metadata.name, operator: In, values: [$target]}]
      - {name: db, kind: StatefulSet, spec: *preferTarget}
    expect: {title: {en: Both run on $target, fr: Les deux tournent sur $target}, pods: "app in (web,db)", ready: 2, on: $target}

  - title: {en: Cut the power, fr: Couper le courant}
    say:
      en: Nothing happens at first. Only after some 50 seconds with no heartbeat is the node marked unreachable, and tainted.
      fr: D'abord, il ne se passe rien. Ce n'est qu'après une cinquantaine de secondes de silence que le nœud est déclaré injoignable.
    outage: $target
    fastForward: true
    expect:
      - title: {en: $target has the unreachable taint, fr: $target porte le taint unreachable}
        node: $target
        ready: false
        taint: node.kubernetes.io/unreachable:NoExecute
      - title: {en: "Its pods are unready, and not replaced", fr: "Ses Pods ne sont ni prêts ni remplacés"}
        pods: app in (web,db)
        count: 2
        ready: 0
        on: $target

  - title: {en: Why wait?, fr: Pourquoi attendre ?}
    ask:
      question:
        en: Both applications are down, and Kubernetes knows it. Why does it not replace the pods at once?
        fr: Les deux applications sont à l'arrêt, et Kubernetes le sait. Pourquoi ne remplace-t-il pas les Pods tout de suite ?
      answer:
        en: It cannot tell a dead node from a network hiccup. A pod that cannot wait needs a lower tolerationSeconds, or replicas.
        fr: Il ne distingue pas un nœud mort d'une coupure réseau. À un Pod pressé, il faut un tolerationSeconds plus court, ou des réplicas.

  - title: {en: Five minutes later, fr: Cinq minutes plus tard}
    say:
      en: The tolerations run out and both pods are deleted, but no kubelet confirms it. A Deployment does not wait for that. A StatefulSet does.
      fr: Les tolerations expirent et les deux Pods sont supprimés, mais aucun kubelet ne le confirme. Un Deployment n'attend pas ; un StatefulSet, si.
    fastForward: true
    expect:
      - title: {en: web is replaced after 300 s, fr: web est remplacé au bout de 300 s}
        pods: app=web
        moved: 1
        after: 300s
        ready: 1
        notOn: $target
        within: 7m
      - title: {en: db-0 is stuck terminating, fr: db-0 reste bloqué en Terminating}
        pods: app=db
        terminating: 1
        count: 0
        within: 7m
        for: 1m

  - title: {en: Declare it out of service, fr: Le déclarer hors service}
    say:
      en: Two db-0 at once could ruin its data, so someone has to vouch that the machine is off. This taint does that.
      fr: Deux db-0 à la fois pourraient corrompre ses données ; quelqu'un doit donc attester que la machine est éteinte. Ce taint sert à cela.
    taint: {node: $target, with: "node.kubernetes.io/out-of-service=nodeshutdown:NoExecute"}
    fastForward: true
    expect: {title: {en: db-0 starts elsewhere, fr: db-0 redémarre ailleurs}, pods: app=db, ready: 1, notOn: $target}

  - title: {en: Power it on, fr: Le rallumer}
    say:
      en: Kubernetes takes its own taints off as soon as the node answers.
      fr: Kubernetes retire ses propres taints dès que le nœud répond.
    recover: $target
    fastForward: true
    expect:
      title: {en: $target is ready, fr: $target est prêt}
      node: $target
      ready: true
      taint: node.kubernetes.io/unreachable-

  - title: {en: Remove the last taint, fr: Retirer le dernier taint}
    say:
      en: The one that you put on is yours to take off.
      fr: Celui que vous avez posé, c'est à vous de le retirer.
    taint: {node: $target, with: "node.kubernetes.io/out-of-service:NoExecute-"}
    expect: {title: {en: The taint is gone, fr: Le taint est retiré}, node: $target, taint: node.kubernetes.io/out-of-service-}
