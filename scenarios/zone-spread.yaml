# yaml-language-server: $schema=../docs/scenario.schema.json
name: zone-spread
title: {en: Spreading over zones, fr: La répartition entre zones}
description:
  en: With maxSkew 1 and DoNotSchedule, six replicas make 2/2/2 and seven make 3/2/2.
  fr: Avec maxSkew 1 et DoNotSchedule, six réplicas donnent 2/2/2, et sept 3/2/2.
demo: lab
needs: {nodes: 3, room: 3}
steps:
  - title: {en: Three zones, fr: Trois zones}
    say:
      en: One node stands for each zone. By the label $zoneKey, $N1 is in $zone1, $N2 in $zone2 and $N3 in $zone3.
      fr: Un nœud représente chaque zone. D'après le label $zoneKey, $N1 est en $zone1, $N2 en $zone2 et $N3 en $zone3.
    pick: {as: [N1, N2, N3], zones: [zone1, zone2, zone3], confine: true}

  - title: {en: "Six replicas, maxSkew 1", fr: "Six réplicas, maxSkew 1"}
    say:
      en: These pods would all rather be in $zone1. But DoNotSchedule is a filter, and no zone may get two ahead of another.
      fr: Ces Pods préféreraient tous la zone $zone1. Mais DoNotSchedule est un filtre, et aucune zone ne peut en avoir deux d'avance.
    note:
      en: The guide's pods have no such preference. It is here to show that the constraint does the work, and not luck.
      fr: Les Pods du guide n'ont pas cette préférence. Elle montre ici que c'est la contrainte qui agit, et non le hasard.
    highlight: topologySpreadConstraints
    deploy:
      name: balanced
      replicas: 6
      spec:
        topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: $zoneKey
            whenUnsatisfiable: DoNotSchedule
            labelSelector: {matchLabels: {app: balanced}}
        affinity:
          nodeAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - weight: 100
                preference:
                  matchExpressions: [{key: $zoneKey, operator: In, values: [$zone1]}]
    expect: {title: 2/2/2, pods: app=balanced, ready: 6, spread: {by: $zoneKey, counts: [2, 2, 2]}}

  - title: {en: A seventh, fr: Un septième}
    say:
      en: Any zone may take it, since a lead of one is allowed. So the preference decides.
      fr: Toute zone peut l'accueillir, puisqu'un Pod d'avance est permis. C'est donc la préférence qui tranche.
    scale: {workload: balanced, replicas: 7}
    expect:
      - {title: 3/2/2, pods: app=balanced, ready: 7, spread: {by: $zoneKey, counts: [3, 2, 2]}}
      - {title: {en: $zone1 has three, fr: La zone $zone1 en a trois}, pods: app=balanced, at: $N1, ready: 3}

  - title: {en: And the eighth?, fr: Et le huitième ?}
    ask:
      question:
        en: The eighth would rather be in $zone1 too. May it?
        fr: Le huitième préférerait lui aussi la zone $zone1. Y a-t-il droit ?
      answer:
        en: No. Four against two is a skew of 2. The filter rules that zone out before the preference is heard.
        fr: Non. Quatre contre deux font un écart de 2. Le filtre écarte cette zone avant que la préférence ne compte.

  - title: {en: An eighth, fr: Un huitième}
    say:
      en: It has to go to one of the zones that are behind.
      fr: Il doit aller dans l'une des zones en retard.
    scale: {workload: balanced, replicas: 8}
    expect: {title: 3/3/2, pods: app=balanced, ready: 8, spread: {by: $zoneKey, counts: [3, 3, 2]}}
