# yaml-language-server: $schema=../../docs/scenario.schema.json
name: challenge-ignored-label
title: {en: The label that does nothing, fr: Le label sans effet}
description:
  en: A node was labelled for a database, which stays Pending all the same.
  fr: Un nœud a reçu un label pour une base de données, qui reste pourtant Pending.
demo: lab
needs: {nodes: 2, room: 3}
steps:
  - pick: {as: fast, confine: 3}
  - label: {node: $fast, with: stockage=sdd}
  - deploy: {name: db, replicas: 2, spec: {nodeSelector: {stockage: ssd}}}
    expect: {workload: db, pending: 2}
  - challenge:
      goal:
        en: Only $fast has an SSD, and a colleague swears it is labelled so. Get db running there.
        fr: Seul $fast a un SSD, et un collègue jure y avoir posé le label. Faites-y démarrer db.
      hints:
        - en: Which label does db ask for? Look at a pod (w, or kubectl get pod -o yaml).
          fr: Quel label db demande-t-il ? Regardez un pod (w, ou kubectl get pod -o yaml).
        - en: Compare it, letter by letter, with those of $fast (d, or kubectl get nodes --show-labels).
          fr: Comparez-le, lettre à lettre, à ceux de $fast (d, ou kubectl get nodes --show-labels).
        - en: Set stockage=ssd on $fast, with L or kubectl label node --overwrite.
          fr: Posez stockage=ssd sur $fast, avec L ou kubectl label node --overwrite.
      invariants:
        - title: {en: Keep db and its nodeSelector, fr: Garder db et son nodeSelector}
          object: deployment/db
          unchanged: [nodeSelector, nodeName]
        - {title: {en: Keep two replicas, fr: Garder deux réplicas}, object: deployment/db, replicas: {min: 2}}
        - title: {en: db runs nowhere else, fr: db ne tourne pas ailleurs}
          workload: db
          onlyOn: $fast
      lesson:
        en: Labels are free text, so nothing reports a slip. A nodeSelector needs the key and the value to the letter.
        fr: Un label est du texte libre, et rien ne signale une coquille. Un nodeSelector exige la clé et la valeur exactes.
    expect: {title: {en: db is ready on $fast, fr: db est prêt sur $fast}, workload: db, ready: {min: 2}, on: $fast}
