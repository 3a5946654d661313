# yaml-language-server: $schema=../../docs/scenario.schema.json
name: challenge-bare-pod
title: {en: The pod that nobody manages, fr: Le pod que personne ne gère}
description:
  en: A drain refuses to start, and forcing it would take a service down for good.
  fr: Un drain refuse de commencer, et le forcer arrêterait un service pour de bon.
demo: lab
needs: {nodes: 2, room: 4}
steps:
  - pick: {as: target, confine: 3}
  - deploy:
      - {name: agent, kind: DaemonSet}
      - {name: wiki-solo, kind: Pod, labels: {app: wiki}, on: $target}
    expect:
      - {pods: app=wiki, ready: 1}
      - {pods: app=agent, at: $target, ready: 1}
  - challenge:
      goal:
        en: Drain $target. A pod labelled app=wiki must be ready at every moment.
        fr: Drainez $target. Un pod portant le label app=wiki doit rester prêt à tout instant.
      hints:
        - en: Try the drain, or its forecast (f), and read each objection. One of them costs nothing to waive.
          fr: Tentez le drain, ou sa prévision (f), et lisez chaque objection. L’une d’elles se lève sans dommage.
        - en: Nothing would recreate wiki-solo. It needs a successor on another node before it goes.
          fr: Rien ne recréerait wiki-solo. Il lui faut un successeur sur un autre nœud avant de partir.
        - en: Cordon $target, create a Deployment wiki (D), wait for it, then drain with --force --ignore-daemonsets.
          fr: Cordonnez $target, créez un Deployment wiki (D), attendez-le, puis drainez avec --force --ignore-daemonsets.
      invariants:
        - {title: {en: wiki is always ready, fr: wiki reste toujours prêt}, pods: app=wiki, ready: {min: 1}}
        - {title: {en: Keep the DaemonSet agent as it is, fr: Garder le DaemonSet agent tel quel}, object: ds/agent, unchanged: true}
      lesson:
        en: A DaemonSet’s pod can stay through a drain. A bare pod is lost with --force, so give it a controller first.
        fr: Le pod d’un DaemonSet peut rester pendant un drain. Un pod nu est perdu avec --force ; donnez-lui d’abord un contrôleur.
    expect:
      - {title: {en: $target is cordoned, fr: $target est cordonné}, node: $target, cordoned: true}
      - {title: {en: wiki has left $target, fr: wiki a quitté $target}, pods: app=wiki, notOn: $target}
