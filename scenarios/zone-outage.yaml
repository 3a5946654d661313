# yaml-language-server: $schema=../docs/scenario.schema.json
name: zone-outage
title: {en: Losing a zone, fr: La perte d'une zone}
description:
  en: "When a zone goes, a strict spread strands its pods. With nodeTaintsPolicy: Honor they move."
  fr: "Quand une zone tombe, une répartition stricte laisse ses Pods en plan. Avec nodeTaintsPolicy: Honor, ils se déplacent."
demo: lab
needs: {nodes: 3, room: 6}
steps:
  - title: {en: Three zones, fr: Trois zones}
    say:
      en: One node stands for each zone. The zone that will go is $lost, with $target.
      fr: Un nœud représente chaque zone. Celle qui va tomber est la zone $lost, avec $target.
    pick: {as: [target, N2, N3], zones: [lost, zone2, zone3], confine: true}

  - title: {en: Two applications that look alike, fr: Deux applications presque pareilles}
    say:
      en: Both spread strictly over the zones. They differ by one line, nodeTaintsPolicy, which is Ignore unless you set it.
      fr: Toutes deux se répartissent strictement entre les zones. Une ligne les sépare, nodeTaintsPolicy, qui vaut Ignore par défaut.
    deploy:
      - name: strict
        replicas: 6
        spec:
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: $zoneKey
              whenUnsatisfiable: DoNotSchedule
              labelSelector: {matchLabels: {app: strict}}
      - name: honor
        replicas: 6
        spec:
          topologySpreadConstraints:
            - maxSkew: 1
              topologyKey: $zoneKey
              whenUnsatisfiable: DoNotSchedule
              nodeTaintsPolicy: Honor
              labelSelector: {matchLabels: {app: honor}}
    expect:
      - {title: strict 2/2/2, pods: app=strict, ready: 6, spread: {by: $zoneKey, counts: [2, 2, 2]}}
      - {title: honor 2/2/2, pods: app=honor, ready: 6, spread: {by: $zoneKey, counts: [2, 2, 2]}}

  - title: {en: Will strict recover?, fr: strict s'en remettra-t-il ?}
    ask:
      question:
        en: The other two zones have plenty of room. Will strict get back to six pods?
        fr: Les deux autres zones ont toute la place voulue. strict retrouvera-t-il ses six Pods ?
      answer:
        en: No. The lost zone still counts, with no pods, and a third pod anywhere else would make a skew of 3.
        fr: Non. La zone perdue compte toujours, avec zéro Pod, et un troisième Pod ailleurs ferait un écart de 3.

  - title: {en: Zone $lost goes, fr: La zone $lost tombe}
    say:
      en: Its pods are evicted. For honor, a tainted zone is no longer a zone, and 3/3 is an even spread.
      fr: Ses Pods sont évincés. Pour honor, une zone qui porte un taint ne compte plus, et 3/3 est une répartition égale.
    note:
      en: No machine is stopped. A NoExecute taint stands in for the one that Kubernetes gives an unreachable node.
      fr: Aucune machine n'est arrêtée. Un taint NoExecute tient lieu de celui que Kubernetes pose sur un nœud injoignable.
    taint: {node: $target, with: "kubedrill.dev/outage:NoExecute"}
    expect:
      - title: {en: strict has two pods Pending, fr: strict a deux Pods Pending}
        pods: app=strict
        ready: 4
        pending: 2
        reason: topology spread
        for: 2s
      - {title: {en: honor is back to six, fr: honor est revenu à six}, pods: app=honor, ready: 6, notOn: $target}

  - title: {en: Why they wait, fr: Pourquoi ils attendent}
    say:
      en: The rule that was meant to protect against losing a zone now holds back the recovery.
      fr: La règle censée protéger de la perte d'une zone empêche maintenant de s'en relever.
    explain: {pods: app=strict}

  - title: {en: The zone comes back, fr: La zone revient}
    say:
      en: The waiting pods take their places. Those of honor stay where they are, since nothing rebalances running pods.
      fr: Les Pods en attente reprennent leur place. Ceux de honor restent où ils sont, car rien ne rééquilibre des Pods en marche.
    taint: {node: $target, with: "kubedrill.dev/outage:NoExecute-"}
    expect:
      - {title: strict 2/2/2, pods: app=strict, ready: 6, spread: {by: $zoneKey, counts: [2, 2, 2]}}
      - {title: honor 3/3/0, pods: app=honor, ready: 6, spread: {by: $zoneKey, counts: [3, 3]}, for: 2s}
