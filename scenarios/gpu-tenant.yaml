# yaml-language-server: $schema=../docs/scenario.schema.json
name: gpu-tenant
title: {en: A tenant with a GPU node, fr: Une équipe et son nœud GPU}
description:
  en: A label and a taint reserve the costly node. A LimitRange and a quota keep the team within bounds.
  fr: Un label et un taint réservent le nœud coûteux. Un LimitRange et un quota encadrent l'équipe.
demo: lab
needs: {nodes: 2, room: 12}
steps:
  - title: {en: Two nodes, fr: Deux nœuds}
    say:
      en: $target will play the GPU node, and $N2 an ordinary one. No real GPU is needed.
      fr: $target jouera le nœud GPU, et $N2 un nœud ordinaire. Nul besoin d'un vrai GPU.
    pick: {as: [target, N2], nodes: "!gpu", confine: true}

  - title: {en: Label $target, fr: Poser un label sur $target}
    say:
      en: The label is how GPU pods will find the node.
      fr: C'est par ce label que les Pods GPU trouveront le nœud.
    label: {node: $target, with: gpu=true}

  - title: {en: Taint $target, fr: Poser un taint sur $target}
    say:
      en: The taint keeps every other pod from using up its CPU and memory.
      fr: Le taint empêche tous les autres Pods d'en accaparer le CPU et la mémoire.
    taint: {node: $target, with: "dedicated=gpu:NoSchedule"}
    expect:
      title: {en: It has the label and the taint, fr: Il porte le label et le taint}
      node: $target
      label: gpu=true
      taint: dedicated=gpu:NoSchedule

  - title: {en: A LimitRange and a quota, fr: Un LimitRange et un quota}
    say:
      en: The LimitRange bounds each container, and fills in what it leaves out. The quota bounds the whole namespace.
      fr: Le LimitRange borne chaque conteneur et complète ce qu'il omet. Le quota borne le namespace tout entier.
    note:
      en: The amounts are smaller than the handout's, so that they fit on a small cluster.
      fr: Les quantités sont plus petites que dans le support, pour tenir sur un petit cluster.
    apply:
      - apiVersion: v1
        kind: LimitRange
        metadata: {name: gpu-limits}
        spec:
          limits:
            - type: Container
              defaultRequest: {cpu: 20m, memory: 32Mi}
              default: {cpu: 100m, memory: 64Mi}
              max: {cpu: 500m, memory: 512Mi}
      - apiVersion: v1
        kind: ResourceQuota
        metadata: {name: gpu-quota}
        spec:
          hard: {pods: "8", requests.cpu: "1", requests.memory: 1Gi}

  - title: {en: The GPU application, fr: L'application GPU}
    say:
      en: It selects the label and tolerates the taint. It asks for no resources, so it gets the LimitRange's defaults.
      fr: Elle sélectionne le label et tolère le taint. Elle ne demande aucune ressource ; elle reçoit donc celles du LimitRange.
    deploy:
      name: gpu-app
      replicas: 2
      requests: {}
      spec:
        nodeSelector: {gpu: "true"}
        tolerations: [{key: dedicated, operator: Equal, value: gpu, effect: NoSchedule}]
    expect:
      - {title: {en: Both pods run on $target, fr: Les deux Pods tournent sur $target}, pods: app=gpu-app, ready: 2, on: $target}
      - title: {en: They were given the defaults, fr: Ils ont reçu les valeurs par défaut}
        pods: app=gpu-app
        requests: {cpu: 20m, memory: 32Mi}
        limits: {cpu: 100m, memory: 64Mi}

  - title: {en: An ordinary application, fr: Une application ordinaire}
    say:
      en: With no toleration, it has to make do with the other node.
      fr: Sans toleration, elle doit se contenter de l'autre nœud.
    deploy: {name: normal-app, replicas: 2}
    expect: {title: {en: None is on $target, fr: Aucun n'est sur $target}, pods: app=normal-app, ready: 2, notOn: $target}

  - title: {en: A pod over the maximum, fr: Un Pod au-delà du maximum}
    say:
      en: It wants a limit of 2 CPUs. The API server turns it down, and the scheduler never hears of it.
      fr: Il veut une limite de 2 CPU. Le serveur d'API le refuse, et le scheduler n'en entend jamais parler.
    deploy: {name: greedy, kind: Pod, limits: {cpu: "2"}}
    refused: maximum cpu usage

  - title: {en: How many will be Pending?, fr: Combien seront Pending ?}
    ask:
      question:
        en: The quota allows 8 pods, and 4 are running. If we ask for 20 more, how many will be Pending?
        fr: Le quota permet 8 Pods, et 4 tournent déjà. Si l'on en demande 20 de plus, combien seront Pending ?
      answer:
        en: None. Four start, and the rest are never created. The reason is on the ReplicaSet, as there is no pod to carry it.
        fr: Aucun. Quatre démarrent, et les autres ne sont jamais créés. La raison se lit sur le ReplicaSet, faute de Pod pour la porter.

  - title: {en: Ask for twenty more, fr: En demander vingt de plus}
    say:
      en: The Deployment is accepted. It is its ReplicaSet that the quota refuses, pod by pod.
      fr: Le Deployment est accepté. C'est à son ReplicaSet que le quota dit non, Pod après Pod.
    note:
      en: The handout expects Pending pods here. A real cluster shows none.
      fr: Le support annonce ici des Pods Pending. Un vrai cluster n'en montre aucun.
    deploy: {name: quota-test, replicas: 20}
    expect:
      title: {en: "Four run, and the quota refuses the rest", fr: "Quatre tournent, le quota refuse les autres"}
      pods: app=quota-test
      count: 4
      ready: 4
      reason: exceeded quota
