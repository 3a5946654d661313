# yaml-language-server: $schema=../docs/scenario.schema.json
name: lost-quorum
title: {en: A lost quorum, fr: La perte du quorum}
description:
  en: With two of three etcd members down, pods run on, but nothing is evicted or replaced. With --demo=production.
  fr: Avec deux membres etcd sur trois en panne, les Pods tournent encore, mais rien n'est évincé ni remplacé. Avec --demo=production.
needs: {demo: production}
steps:
  - title: {en: Three members, fr: Trois membres}
    say:
      en: Every change to the cluster is a write to etcd, and a write needs two of its three members.
      fr: Tout changement dans le cluster est une écriture dans etcd, et une écriture exige deux de ses trois membres.
    expect: {title: {en: All three are up, fr: Les trois sont en marche}, pods: component=etcd, namespace: kube-system, ready: 3}

  - title: {en: Lose one, fr: En perdre un}
    say:
      en: control-1 loses power. Two members are still a majority.
      fr: control-1 subit une coupure de courant. Deux membres font encore une majorité.
    outage: control-1
    fastForward: true
    expect: {title: {en: The cluster notices, fr: Le cluster s'en aperçoit}, node: control-1, ready: false}

  - title: {en: Choose a pod, fr: Choisir un Pod}
    say:
      en: To see whether the cluster still works, we will evict $first.
      fr: Pour voir si le cluster fonctionne encore, nous allons évincer $first.
    pick: {as: first, pods: app=web, namespace: shop}

  - title: {en: The cluster still heals, fr: Le cluster se répare encore}
    say:
      en: It is evicted, and its replacement is created and scheduled, as on any other day.
      fr: Il est évincé, puis son remplaçant est créé et planifié, comme n'importe quel autre jour.
    evict: $first
    fastForward: true
    expect: {title: {en: web is back to three, fr: web est revenu à trois}, workload: shop/web, moved: 1, ready: 3}

  - title: {en: Choose another, fr: En choisir un autre}
    say:
      en: We will try the same with $second, once a second member is down.
      fr: Nous ferons de même avec $second, une fois un deuxième membre en panne.
    pick: {as: second, pods: app=web, namespace: shop}

  - title: {en: Lose a second, fr: En perdre un deuxième}
    say:
      en: Someone reboots control-2 before control-1 is back. Kubelets keep their containers running, so customers see nothing yet.
      fr: Quelqu'un redémarre control-2 avant le retour de control-1. Les kubelets gardent leurs conteneurs en marche ; les clients ne voient donc encore rien.
    outage: control-2
    fastForward: true
    expect: {title: {en: web runs on, fr: web tourne toujours}, workload: shop/web, ready: 3, for: 2m}

  - title: {en: Nothing can change, fr: Plus rien ne peut changer}
    say:
      en: An eviction is a write, and so are a cordon, a new pod and a binding. All of them now fail.
      fr: Une éviction est une écriture, tout comme un cordon, un nouveau Pod ou son affectation à un nœud. Toutes échouent désormais.
    evict: $second
    refused: etcd
    expect: {title: {en: No pod has moved, fr: Aucun Pod n'a bougé}, workload: shop/web, moved: 0, ready: 3}

  - title: {en: Why does it matter?, fr: Où est le danger ?}
    ask:
      question:
        en: The shop still serves its customers. What happens if a worker dies now?
        fr: La boutique sert toujours ses clients. Que se passe-t-il si un worker tombe maintenant ?
      answer:
        en: Its pods are neither replaced nor taken out of their Services, so traffic still goes to them. Take control-plane nodes down one at a time.
        fr: Ses Pods ne sont ni remplacés ni retirés de leurs Services, et le trafic continue de leur être envoyé. N'arrêtez qu'un nœud du plan de contrôle à la fois.

  - title: {en: Bring one back, fr: En rallumer un}
    say:
      en: Either machine will do. Two members are a majority again.
      fr: L'une ou l'autre machine convient. Deux membres refont une majorité.
    recover: control-1
    fastForward: true
    expect: {title: {en: control-1 is ready, fr: control-1 est prêt}, node: control-1, ready: true}

  - title: {en: Evict it again, fr: Retenter l'éviction}
    say:
      en: The same request now goes through.
      fr: Cette fois, la même requête aboutit.
    evict: $second
    fastForward: true
    expect: {title: {en: The pod is replaced, fr: Le Pod est remplacé}, workload: shop/web, moved: 1, ready: 3}

  - title: {en: Bring back the other, fr: Rallumer l'autre}
    say:
      en: Only with all three up can the cluster afford to lose one again.
      fr: Ce n'est qu'avec les trois en marche que le cluster peut de nouveau en perdre un.
    recover: control-2
    fastForward: true
    expect: {title: {en: All three are up, fr: Les trois sont en marche}, pods: component=etcd, namespace: kube-system, ready: 3}
