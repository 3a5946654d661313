# yaml-language-server: $schema=../../docs/scenario.schema.json
name: challenge-blocked-drain
title: {en: The drain that hangs, fr: Le drain qui n’avance pas}
description:
  en: A node is due for maintenance, and not one of its pods may be evicted.
  fr: Un nœud doit passer en maintenance, et aucun de ses pods ne se laisse évincer.
demo: lab
needs: {nodes: 2, room: 6}
steps:
  - pick: {as: N2, confine: 3}
  - deploy:
      name: critique
      replicas: 2
      spec:
        affinity:
          nodeAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - {weight: 100, preference: {matchFields: [{key: metadata.name, operator: In, values: [$N2]}]}}
    expect: {workload: critique, at: $N2, ready: {min: 1}}
  - cordon: $N2
  - scale: {workload: critique, replicas: 3}
    expect: {workload: critique, ready: 3}
  - uncordon: $N2
  - apply:
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: critique-pdb}
      spec: {minAvailable: 3, selector: {matchLabels: {app: critique}}}
    expect: {budget: critique-pdb, allows: 0}
  - challenge:
      goal:
        en: Drain $N2 without critique falling below 2 ready. Its budget must go on protecting it.
        fr: Drainez $N2 sans que critique descende sous 2 pods prêts. Son budget doit continuer à le protéger.
      hints:
        - en: Forecast the drain (f), or try it. What refuses the evictions?
          fr: Demandez la prévision du drain (f), ou tentez-le. Qu’est-ce qui refuse les évictions ?
        - en: The budget wants 3 pods out of 3 (:pdb, or kubectl get pdb). Either figure can change.
          fr: Le budget exige 3 pods sur 3 (:pdb, ou kubectl get pdb). Chacun des deux nombres peut changer.
        - en: Scale critique to 4 (S), or lower minAvailable to 2 (b). Then drain (r).
          fr: Passez critique à 4 réplicas (S), ou minAvailable à 2 (b). Puis drainez (r).
      invariants:
        - title: {en: Keep the budget and its selector, fr: Garder le budget et son sélecteur}
          object: pdb/critique-pdb
          unchanged: selector
        - title: {en: Keep critique and its 3 replicas, fr: Garder critique et ses 3 réplicas}
          object: deployment/critique
          unchanged: uid
          replicas: {min: 3}
        - {title: {en: At least 2 ready, fr: Au moins 2 prêts}, workload: critique, ready: {min: 2}}
        - {title: {en: The budget requires 2 or more, fr: Le budget exige au moins 2 pods}, budget: critique-pdb, requires: {min: 2}}
        - {title: {en: Delete no pod, fr: Ne supprimer aucun pod}, workload: critique, moved: 0, cause: deletion}
        - {title: {en: No NoExecute taint, fr: Pas de taint NoExecute}, workload: critique, moved: 0, cause: taint}
      lesson:
        en: A budget needs one pod to spare, or no node can ever be drained. Add a replica, or ask for one fewer.
        fr: Un budget doit laisser un pod de marge, sinon aucun nœud ne peut être drainé. Ajoutez un réplica, ou exigez-en un de moins.
    expect:
      - {title: {en: $N2 is cordoned, fr: $N2 est cordonné}, node: $N2, cordoned: true}
      - title: {en: critique is ready on other nodes, fr: critique est prêt sur d’autres nœuds}
        workload: critique
        notOn: $N2
        ready: {min: 3}
