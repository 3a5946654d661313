# yaml-language-server: $schema=../docs/scenario.schema.json
name: drain-refusals
title: {en: Why a drain refuses, fr: Pourquoi un drain refuse}
description:
  en: A DaemonSet's pod, emptyDir data and a bare pod each stop a drain. Each has a flag, and each flag a price.
  fr: Un Pod de DaemonSet, des données emptyDir et un Pod nu arrêtent chacun un drain. À chacun son option, et à chaque option son prix.
demo: lab
needs: {nodes: 2, room: 3}
steps:
  - title: {en: Choose the node, fr: Choisir le nœud}
    say:
      en: $target is the node to be emptied.
      fr: $target est le nœud à vider.
    pick: {as: target, confine: 3}

  - title: {en: Three awkward pods, fr: Trois Pods encombrants}
    say:
      en: '"agent" belongs to a DaemonSet, "cache" keeps data in an emptyDir, and "bare" has no controller.'
      fr: « agent » appartient à un DaemonSet, « cache » garde des données dans un emptyDir, et « bare » n'a pas de contrôleur.
    highlight: volumes
    deploy:
      - {name: agent, kind: DaemonSet, on: $target}
      - name: cache
        spec:
          volumes: [{name: scratch, emptyDir: {}}]
          affinity:
            nodeAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - weight: 100
                  preference:
                    matchFields: [{key: metadata.name, operator: In, values: [$target]}]
      - {name: bare, kind: Pod, on: $target}
    expect:
      title: {en: All three run on $target, fr: Les trois tournent sur $target}
      pods: app in (agent,cache,bare)
      ready: 3
      on: $target

  - title: {en: Drain with no flag, fr: Un drain sans option}
    say:
      en: Evicting a DaemonSet's pod is pointless, as it would come straight back. One objection, and no pod is touched.
      fr: Évincer un Pod de DaemonSet ne sert à rien, il reviendrait aussitôt. À la moindre objection, aucun Pod n'est touché.
    note:
      en: A real drain takes every pod of the node. Those of this drill look only at its own.
      fr: Un vrai drain prend tous les Pods du nœud. Ceux de cet exercice ne regardent que les siens.
    drain: $target
    refused: --ignore-daemonsets
    expect:
      - {title: {en: No pod has moved, fr: Aucun Pod n'a bougé}, pods: "app in (agent,cache,bare)", moved: 0, ready: 3}
      - {title: {en: Yet $target is cordoned, fr: $target est pourtant isolé}, node: $target, cordoned: true}

  - title: {en: Add --ignore-daemonsets, fr: Ajouter --ignore-daemonsets}
    say:
      en: This flag costs nothing, as the agent simply stays. But an emptyDir dies with its pod, and drain will not decide that for you.
      fr: Cette option ne coûte rien, l'agent reste en place. Mais un emptyDir meurt avec son Pod, et drain n'en décide pas à votre place.
    drain: {node: $target, ignoreDaemonsets: true}
    refused: --delete-emptydir-data

  - title: {en: Add --delete-emptydir-data, fr: Ajouter --delete-emptydir-data}
    say:
      en: That gives up the cache's data. One objection is left, since nothing would recreate the bare pod.
      fr: On renonce ainsi aux données du cache. Reste une objection, car rien ne recréerait le Pod nu.
    drain: {node: $target, ignoreDaemonsets: true, deleteEmptydirData: true}
    refused: --force
    expect:
      title: {en: Still no pod has moved, fr: Toujours aucun Pod déplacé}
      pods: app in (agent,cache,bare)
      moved: 0
      ready: 3

  - title: {en: What does --force force?, fr: Que force --force ?}
    ask:
      question:
        en: Would --force also get a drain past a PodDisruptionBudget?
        fr: --force permettrait-il aussi de passer outre un PodDisruptionBudget ?
      answer:
        en: No. It only accepts the loss of pods that have no controller. It is --disable-eviction that ignores budgets.
        fr: Non. Il accepte seulement de perdre les Pods sans contrôleur. C'est --disable-eviction qui ignore les budgets.

  - title: {en: Add --force, fr: Ajouter --force}
    say:
      en: The drain goes through, and now the price is paid.
      fr: Le drain aboutit, et c'est maintenant que l'on paie.
    drain: {node: $target, ignoreDaemonsets: true, deleteEmptydirData: true, force: true}
    expect:
      - {title: {en: agent stays on $target, fr: agent reste sur $target}, pods: app=agent, moved: 0, ready: 1}
      - title: {en: "cache starts elsewhere, empty", fr: "cache redémarre ailleurs, vide"}
        pods: app=cache
        moved: 1
        ready: 1
        notOn: $target
      - {title: {en: bare is gone for good, fr: bare a disparu pour de bon}, pods: app=bare, count: 0, for: 2s}

  - title: {en: Uncordon $target, fr: Remettre $target en service}
    say:
      en: The node takes pods again. What was lost stays lost.
      fr: Le nœud accepte de nouveau des Pods. Ce qui est perdu le reste.
    uncordon: $target
    expect: {title: {en: $target is schedulable, fr: $target est planifiable}, node: $target, cordoned: false}
