# yaml-language-server: $schema=../docs/scenario.schema.json
name: oom-kill
title: {en: Over the memory limit, fr: Au-delà de la limite de mémoire}
description:
  en: A container that needs more memory than its limit is killed, restarted and killed again.
  fr: Un conteneur qui a besoin de plus de mémoire que sa limite est tué, relancé, puis tué de nouveau.
demo: lab
needs: {nodes: 1, room: 14}
parameters:
  image: polinux/stress:1.0.4
steps:
  - title: {en: Choose the node, fr: Choisir le nœud}
    say:
      en: The pod will run on $target, which has memory to spare. The only thing in its way will be its own limit.
      fr: Le Pod tournera sur $target, qui a de la mémoire en réserve. Seule sa propre limite lui fera obstacle.
    pick: {as: target}

  - title: {en: Too much CPU or too much memory, fr: Trop de CPU ou trop de mémoire}
    ask:
      question:
        en: A container that reaches its CPU limit is slowed down. What about one that reaches its memory limit?
        fr: Un conteneur qui atteint sa limite de CPU est ralenti. Et celui qui atteint sa limite de mémoire ?
      answer:
        en: The kernel kills it. CPU time can be rationed, but memory that is in use cannot be taken back.
        fr: Le noyau le tue. Le temps de CPU se rationne, mais une mémoire en cours d'usage ne se reprend pas.

  - title: {en: 150Mi under a limit of 100Mi, fr: 150Mi pour une limite de 100Mi}
    say:
      en: The scheduler sees only the request, and places the pod. The kubelet restarts it after each kill, waiting longer each time.
      fr: Le scheduler ne voit que la request, et place le Pod. Le kubelet le relance après chaque arrêt, en attendant toujours plus.
    note:
      en: A simulated cluster runs no container, and takes its use of memory from an annotation.
      fr: Un cluster simulé n'exécute aucun conteneur ; il lit sa consommation de mémoire dans une annotation.
    deploy: &stress
      name: stress
      on: $target
      limits: {memory: 100Mi}
      annotations: {kubedrill.dev/memory-usage: 150Mi}
      container:
        command: [stress, --vm, "1", --vm-bytes, 150M, --vm-hang, "0"]
    fastForward: true
    expect:
      - {title: {en: It is OOMKilled, fr: Il est OOMKilled}, pods: app=stress, reason: OOMKilled, within: 3m}
      - title: {en: It restarts in a loop, fr: Il redémarre en boucle}
        pods: app=stress
        restarts: {min: 2}
        reason: CrashLoopBackOff
        moved: 0
        within: 4m

  - title: {en: Raise the limit to 200Mi, fr: Porter la limite à 200Mi}
    say:
      en: Another node would not have helped, since the limit travels with the pod. It has to be above the container's peak.
      fr: Changer de nœud n'y aurait rien fait, la limite suit le Pod. Elle doit dépasser le pic de consommation du conteneur.
    deploy:
      <<: *stress
      limits: {memory: 200Mi}
    expect:
      title: {en: It runs with no restart, fr: Il tourne sans redémarrer}
      pods: app=stress
      rolledOut: true
      restarts: 0
      for: 10s
