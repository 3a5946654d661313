# yaml-language-server: $schema=../../docs/scenario.schema.json
name: challenge-no-room
title: {en: An idle node with no room, fr: Un nœud au repos, mais plein}
description:
  en: A pod lacks CPU on a node that is doing nothing.
  fr: Un pod manque de CPU sur un nœud qui ne fait rien.
demo: lab
needs: {nodes: 2, room: 8}
steps:
  - pick: {as: target, confine: 3}
  - measure: {as: most, on: $target, percent: 70}
  - measure: {as: some, on: $target, percent: 40}
  - deploy: {name: reports, on: $target, requests: {cpu: $most}}
    expect: {workload: reports, ready: 1}
  - deploy: {name: api, on: $target, requests: {cpu: $some}}
    expect: {workload: api, pending: 1}
  - challenge:
      goal:
        en: api really needs its $some of CPU, on $target. Get it running, and keep reports running too.
        fr: api a vraiment besoin de ses $some de CPU, sur $target. Faites-le démarrer, sans sacrifier reports.
      hints:
        - en: The scheduler adds up requests, not real use. Who holds those of $target? (d, or kubectl describe node)
          fr: Le scheduler additionne les requests, pas l’usage réel. Qui détient celles de $target ? (d, ou kubectl describe node)
        - en: reports asks for $most and uses next to none. Nothing obliges it to stay on $target, either.
          fr: reports demande $most et n’en consomme presque rien. Rien ne l’oblige non plus à rester sur $target.
        - en: Edit reports (E, or kubectl edit). Lower its CPU request to 10m, or remove its nodeSelector.
          fr: Modifiez reports (E, ou kubectl edit). Baissez sa request de CPU à 10m, ou retirez son nodeSelector.
      invariants:
        - title: {en: Keep api with its requests and its node, fr: Garder api avec ses requests et son nœud}
          object: deployment/api
          unchanged: [resources, nodeSelector, nodeName, priorityClassName]
          replicas: {min: 1}
        - title: {en: Keep reports, fr: Garder reports}
          object: deployment/reports
          unchanged: uid
          replicas: {min: 1}
      lesson:
        en: A request books CPU whether it is used or not. One that is too generous fills an idle node.
        fr: Une request réserve du CPU, qu’il serve ou non. Trop généreuse, elle remplit un nœud au repos.
    expect:
      - {title: {en: api is ready on $target, fr: api est prêt sur $target}, workload: api, ready: {min: 1}, on: $target}
      - {title: {en: reports is ready, fr: reports est prêt}, workload: reports, ready: {min: 1}}
