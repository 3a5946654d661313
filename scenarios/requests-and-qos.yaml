# yaml-language-server: $schema=../docs/scenario.schema.json
name: requests-and-qos
title: {en: Requests and QoS classes, fr: Requests et classes de QoS}
description:
  en: Requests and limits give a pod its QoS class, and requests alone decide whether it fits.
  fr: Les requests et les limits donnent à un Pod sa classe de QoS, et seules les requests décident s'il tient sur un nœud.
demo: lab
needs: {nodes: 1, room: 8}
steps:
  - title: {en: Choose the node, fr: Choisir le nœud}
    say:
      en: Every pod of this drill is pinned to $target, so that one node is enough to run short.
      fr: Tous les Pods de cet exercice sont fixés sur $target ; un seul nœud suffit ainsi pour manquer de place.
    pick: {as: target}

  - title: {en: The three QoS classes, fr: Les trois classes de QoS}
    say:
      en: Nobody chooses a class. Limits equal to requests make Guaranteed, neither makes BestEffort, and all else is Burstable.
      fr: La classe ne se choisit pas. Des limits égales aux requests donnent Guaranteed, leur absence BestEffort, et tout le reste Burstable.
    deploy:
      - {name: guaranteed, on: $target, requests: {cpu: 20m, memory: 32Mi}, limits: {cpu: 20m, memory: 32Mi}}
      - {name: burstable, on: $target, requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 100m, memory: 64Mi}}
      - {name: best-effort, on: $target, requests: {}}
    expect:
      - {title: Guaranteed, pods: app=guaranteed, ready: 1, qos: Guaranteed}
      - {title: Burstable, pods: app=burstable, ready: 1, qos: Burstable}
      - {title: BestEffort, pods: app=best-effort, ready: 1, qos: BestEffort}

  - title: {en: Who goes first?, fr: Qui part en premier ?}
    ask:
      question:
        en: When the node runs short of memory, which pods does the kubelet evict first?
        fr: Quand le nœud manque de mémoire, quels Pods le kubelet évince-t-il d'abord ?
      answer:
        en: Those that use more than they requested. A BestEffort pod always does, and a Guaranteed one never can.
        fr: Ceux qui consomment plus qu'ils n'ont demandé. C'est toujours le cas d'un Pod BestEffort, jamais d'un Guaranteed.

  - title: {en: Measure the free CPU, fr: Mesurer le CPU libre}
    say:
      en: What is free is what no pod has requested, whatever they use. $large is 60% of it.
      fr: Est libre ce qu'aucun Pod n'a demandé, quelle que soit leur consommation. $large en représente 60 %.
    measure: {as: large, on: $target, percent: 60}

  - title: {en: Two pods of $large, fr: Deux Pods de $large}
    say:
      en: They do nothing at all, and the node may well be idle. Still, twice 60% does not fit.
      fr: Ils ne font strictement rien, et le nœud est peut-être au repos. Pourtant, deux fois 60 % ne tiennent pas.
    deploy: {name: hungry, replicas: 2, on: $target, requests: {cpu: $large}}
    expect:
      title: {en: "One runs, and one lacks CPU", fr: "L'un tourne, l'autre manque de CPU"}
      pods: app=hungry
      ready: 1
      pending: 1
      reason: Insufficient cpu

  - title: {en: How much is missing, fr: Ce qui manque}
    say:
      en: The scheduler subtracts the requests from what the node can allocate. It never looks at real use.
      fr: Le scheduler retranche les requests de ce que le nœud peut allouer. Il ne regarde jamais la consommation réelle.
    explain: {pods: app=hungry}

  - title: {en: Make $large a limit instead, fr: Faire de $large une limite}
    say:
      en: Limits play no part in placement. With a small request, the same two pods fit, and may still use as much.
      fr: Les limits ne comptent pas dans le placement. Avec une petite request, les deux mêmes Pods tiennent, et peuvent consommer autant.
    deploy: {name: hungry, replicas: 2, on: $target, requests: {cpu: 10m}, limits: {cpu: $large}}
    expect: {title: {en: Both run, fr: Les deux tournent}, pods: app=hungry, rolledOut: true, ready: 2}
