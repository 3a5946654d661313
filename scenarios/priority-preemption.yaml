# yaml-language-server: $schema=../docs/scenario.schema.json
name: priority-preemption
title: {en: Priority and preemption, fr: Priorité et préemption}
description:
  en: On a full node, one important pod waits its turn and another takes a lesser pod's place.
  fr: Sur un nœud plein, un Pod important attend son tour et un autre prend la place d'un Pod moins prioritaire.
demo: lab
needs: {nodes: 1, room: 5}
steps:
  - title: {en: Choose the node, fr: Choisir le nœud}
    say:
      en: Every pod of this drill is pinned to $target, so no other node is disturbed.
      fr: Tous les Pods de cet exercice sont fixés sur $target ; aucun autre nœud n'est dérangé.
    pick: {as: target}

  - title: {en: Measure its free room, fr: Mesurer la place libre}
    say:
      en: Each pod will request $share of CPU, which is 30% of what is free. Three fit, and a fourth does not.
      fr: Chaque Pod demandera $share de CPU, soit 30 % de ce qui est libre. Trois tiennent, pas un quatrième.
    measure: {as: share, on: $target, percent: 30}

  - title: {en: Three priority classes, fr: Trois classes de priorité}
    say:
      en: '"low" is the least. "polite" outranks it but may not preempt. "high" outranks both, and may.'
      fr: « low » est la plus basse. « polite » la dépasse mais ne peut pas préempter. « high » dépasse les deux et le peut.
    note:
      en: Real classes have values like 1000. These sit at the very bottom of the range, so no one else can be a victim.
      fr: De vraies classes valent 1000 ou plus. Celles-ci sont tout en bas de l'échelle ; nul autre ne peut en être victime.
    apply:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: 1}
      - apiVersion: scheduling.k8s.io/v1
        kind: PriorityClass
        metadata: {name: polite}
        value: 2
        preemptionPolicy: Never
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 3}

  - title: {en: Fill $target with low-priority pods, fr: Remplir $target de Pods peu prioritaires}
    say:
      en: The scheduler counts requests, not use. These pods do nothing, and yet the node is full.
      fr: Le scheduler compte les requests, pas la consommation. Ces Pods ne font rien, et le nœud est pourtant plein.
    deploy:
      name: filler
      replicas: 3
      on: $target
      requests: {cpu: $share}
      # A victim that takes time to stop keeps the nomination on screen.
      container: {lifecycle: {preStop: {sleep: {seconds: 2}}}}
      spec: {priorityClassName: low, terminationGracePeriodSeconds: 3}
    expect: {title: {en: Three run on $target, fr: Trois tournent sur $target}, pods: app=filler, on: $target, ready: 3}

  - title: {en: A pod that never preempts, fr: Un Pod qui ne préempte jamais}
    say:
      en: It outranks the fillers, but its policy is Never. That puts it ahead in the queue, and nothing more.
      fr: Il dépasse les fillers, mais sa politique est Never. Il passe devant dans la file, et rien de plus.
    deploy: {name: polite, on: $target, requests: {cpu: $share}, spec: {priorityClassName: polite}}
    expect:
      - title: {en: It waits for room, fr: Il attend de la place}
        pods: app=polite
        pending: 1
        reason: preemptionPolicy=Never
        within: 30s
      - {title: {en: No filler is evicted, fr: Aucun filler n'est évincé}, pods: app=filler, moved: 0, ready: 3, for: 2s}

  - title: {en: How many victims?, fr: Combien de victimes ?}
    ask:
      question:
        en: The next pod is as big as one filler, and may preempt. How many fillers go?
        fr: Le prochain Pod a la taille d'un filler et peut préempter. Combien de fillers partent ?
      answer:
        en: One. The scheduler evicts no more pods than it takes to make room.
        fr: Un seul. Le scheduler n'évince pas plus de Pods qu'il n'en faut pour faire de la place.

  - title: {en: A pod that preempts, fr: Un Pod qui préempte}
    say:
      en: The scheduler deletes a victim and nominates the new pod to $target, which holds the place while the victim stops.
      fr: Le scheduler supprime une victime et nomine le nouveau Pod sur $target, ce qui lui garde la place pendant l'arrêt.
    deploy: {name: urgent, on: $target, requests: {cpu: $share}, spec: {priorityClassName: high}}
    expect:
      - title: {en: One filler is preempted, fr: Un filler est préempté}
        pods: app=filler
        moved: 1
        cause: preemption
        within: 30s
      - title: {en: urgent is nominated to $target, fr: urgent est nominé sur $target}
        pods: app=urgent
        nominated: $target
        within: 30s
      - {title: {en: urgent runs there, fr: urgent y tourne}, pods: app=urgent, on: $target, ready: 1}

  - title: {en: Who is left waiting, fr: Qui attend encore}
    say:
      en: The victim's replacement has no place, and "polite" still has none. It would be first if one came free.
      fr: Le remplaçant de la victime n'a pas de place, et « polite » non plus. Il passerait en premier s'il s'en libérait une.
    expect:
      - title: {en: "Two fillers run, and one is Pending", fr: "Deux fillers tournent, un est Pending"}
        pods: app=filler
        ready: 2
        pending: 1
      - {title: {en: polite is still Pending, fr: polite est toujours Pending}, pods: app=polite, pending: 1}
