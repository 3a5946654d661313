# yaml-language-server: $schema=../docs/scenario.schema.json
name: operator-switchover
title: {en: An operator's switchover, fr: La bascule d'un opérateur}
description:
  en: A database's budget never opens, yet its node drains, as CloudNativePG moves the primary. With --demo=production.
  fr: Le budget d'une base ne s'ouvre jamais, et pourtant son nœud se vide, car CloudNativePG déplace le primaire. Avec --demo=production.
needs: {demo: production}
steps:
  - title: {en: A budget that never opens, fr: Un budget qui ne s'ouvre jamais}
    say:
      en: CloudNativePG runs three instances of orders. One budget covers the primary alone, and asks for one pod out of one.
      fr: CloudNativePG fait tourner trois instances d'orders. Un budget couvre le seul primaire, et exige un Pod sur un.
    expect:
      - title: {en: The primary is on worker-4, fr: Le primaire est sur worker-4}
        pods: cnpg.io/instanceRole=primary
        namespace: data
        ready: 1
        on: worker-4
      - {title: {en: Its budget allows no disruption, fr: Son budget n'autorise aucune perturbation}, budget: data/orders-primary, allows: 0}

  - title: {en: Try to evict the primary, fr: Tenter d'évincer le primaire}
    say:
      en: The API server refuses, and would refuse for ever.
      fr: Le serveur d'API refuse, et refuserait indéfiniment.
    evict: data/orders-1
    refused: disruption budget

  - title: {en: Loosen the budget?, fr: Assouplir le budget ?}
    ask:
      question:
        en: worker-4 is due for maintenance. Should you loosen this budget?
        fr: worker-4 doit passer en maintenance. Faut-il assouplir ce budget ?
      answer:
        en: No. The operator would put it back, and it is there to hold the drain until another instance has taken over the writes.
        fr: Non. L'opérateur le rétablirait, et il sert justement à retenir le drain jusqu'à ce qu'une autre instance ait repris les écritures.

  - title: {en: Cordon worker-4, fr: Isoler worker-4}
    say:
      en: The operator sees its primary on a cordoned node, and promotes a replica elsewhere. The role moves, and the budget follows it.
      fr: L'opérateur voit son primaire sur un nœud isolé, et promeut un réplica ailleurs. Le rôle se déplace, et le budget le suit.
    cordon: worker-4
    expect:
      - title: {en: The primary is on another node, fr: Le primaire est sur un autre nœud}
        pods: cnpg.io/instanceRole=primary
        namespace: data
        ready: 1
        notOn: worker-4
      - {title: {en: No pod has moved, fr: Aucun Pod n'a bougé}, pods: cnpg.io/cluster=orders, namespace: data, moved: 0, ready: 3}

  - title: {en: Drain it, fr: Le vider}
    say:
      en: orders-1 is now a mere replica, and may go. The operator recreates it under the same name, in the zone of its disk.
      fr: orders-1 n'est plus qu'un réplica, et peut partir. L'opérateur le recrée sous le même nom, dans la zone de son disque.
    drain: {node: worker-4, bystanders: true}
    fastForward: true
    expect:
      - title: {en: Three instances are ready elsewhere, fr: Trois instances sont prêtes ailleurs}
        pods: cnpg.io/cluster=orders
        namespace: data
        moved: 1
        ready: 3
        notOn: worker-4
      - title: {en: So are Kafka's three, fr: Les trois de Kafka aussi}
        pods: strimzi.io/cluster=events
        namespace: data
        ready: 3
        notOn: worker-4

  - title: {en: Uncordon worker-4, fr: Remettre worker-4 en service}
    say:
      en: The primary does not move back. Its budget is as shut as ever, and never stood in the way.
      fr: Le primaire ne revient pas. Son budget est toujours aussi fermé, sans avoir jamais gêné.
    uncordon: worker-4
    expect: {title: {en: It still allows no disruption, fr: Il n'autorise toujours aucune perturbation}, budget: data/orders-primary, allows: 0}
