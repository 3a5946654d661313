# yaml-language-server: $schema=../docs/scenario.schema.json
name: default-spread
title: {en: The default spread, fr: La répartition par défaut}
description:
  en: With no rule at all, the scheduler still keeps a Deployment's replicas apart.
  fr: Sans la moindre règle, le scheduler éloigne déjà les réplicas d'un Deployment les uns des autres.
demo: lab
needs: {nodes: 3, room: 6}
steps:
  - title: {en: Three nodes, fr: Trois nœuds}
    say:
      en: The exercise keeps to $N1, $N2 and $N3.
      fr: L'exercice se limite à $N1, $N2 et $N3.
    pick: {as: [N1, N2, N3], confine: true}

  - title: {en: Where will six pods go?, fr: Où iront six Pods ?}
    ask:
      question:
        en: Six identical replicas, and no placement rule. Is it bound to be two on each node?
        fr: Six réplicas identiques, aucune règle de placement. En aura-t-on forcément deux par nœud ?
      answer:
        en: Likely, but not promised. Spreading is one score among several, and a busy node gets fewer.
        fr: C'est probable, mais pas garanti. La répartition n'est qu'un score parmi d'autres, et un nœud chargé en reçoit moins.

  - title: {en: "Six replicas, no rule", fr: "Six réplicas, aucune règle"}
    say:
      en: For each pod the scheduler rules out the nodes that cannot take it, scores the rest, and takes the best.
      fr: Pour chaque Pod, le scheduler écarte les nœuds qui ne conviennent pas, note les autres et retient le meilleur.
    note:
      en: The handout runs nginx. Placement is the same with an image that does nothing, and it starts sooner.
      fr: Le support lance nginx. Le placement est le même avec une image qui ne fait rien, et elle démarre plus vite.
    deploy: {name: web, replicas: 6}
    expect:
      title: {en: Six are ready on several nodes, fr: Les six sont prêts sur plusieurs nœuds}
      pods: app=web
      ready: 6
      nodeCount: {min: 2}

  - title: {en: Read the scores, fr: Lire les scores}
    say:
      en: A node loses points for each replica that it already hosts, and gains some for its free CPU and memory.
      fr: Un nœud perd des points pour chaque réplica qu'il héberge déjà, et en gagne pour son CPU et sa mémoire libres.
    explain: {pods: app=web}
