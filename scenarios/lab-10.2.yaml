# yaml-language-server: $schema=../docs/scenario.schema.json
name: lab-10.2
title: {en: "Lab 10.2: placement", fr: "Lab 10.2 : le placement"}
description:
  en: The whole lab, steps 2 to 8, on the same three nodes.
  fr: Tout le lab, des étapes 2 à 8, sur les trois mêmes nœuds.
demo: lab
needs: {nodes: 3, room: 14}
steps:
  - number: 1
    title: {en: "N1, N2 and N3", fr: "N1, N2 et N3"}
    say:
      en: Throughout the lab, N1 is $N1, N2 is $N2 and N3 is $N3.
      fr: Pendant tout le lab, N1 désigne $N1, N2 désigne $N2 et N3 désigne $N3.
    note:
      en: Each exercise is tidied away before the next. Left pinned to N2, the handout's db would have nowhere to go in step 7.
      fr: Chaque exercice est rangé avant le suivant. Resté lié à N2, le db du support n'aurait nulle part où aller à l'étape 7.
    # The first to be picked has the fewest bystanders, and N2 is the one that gets the NoExecute taint.
    pick: {as: [N2, N3, N1], nodes: "!disque,!dedie,!lab-zone,!lab-cores", confine: true}
  - include: {number: 2, scenario: default-spread}
  - include: {number: 3, scenario: node-selector}
  - include: {number: 4, scenario: node-affinity}
  - include: {number: 5, scenario: anti-affinity}
  - include: {number: 6, scenario: dedicated-node}
  - include: {number: 7, scenario: noexecute-taint, set: {target: $N2}}
  - include: {number: 8, scenario: drain-under-pdb, set: {target: $N3}}

# What --follow watches for: the lab as a student types it. Each checkpoint finds its own $N1, $N2 and $N3.
handout:
  - title: {en: "Step 1: get ready", fr: "Étape 1 : se préparer"}
    say:
      en: Create the namespace, and keep three node names in N1, N2 and N3. Any three will do.
      fr: Créez le namespace, et gardez trois noms de nœuds dans N1, N2 et N3. N'importe lesquels conviennent.
    commands:
      - kubectl create namespace $namespace
      - kubectl config set-context --current --namespace=$namespace
    checkpoints:
      - title: {en: "$namespace exists, and three nodes are Ready", fr: $namespace existe et trois nœuds sont Ready}
        see:
          - {ownNamespace: created}
          - {node: $one, ready: true}
          - {node: $two, ready: true}
          - {node: $three, ready: true}

  - title: {en: "Step 2: the default spread", fr: "Étape 2 : répartition sans règle"}
    say:
      en: Six replicas with no rule. Look at where they land before you delete them.
      fr: Six réplicas sans règle. Regardez où ils arrivent avant de les supprimer.
    commands: [kubectl apply -f web.yaml, kubectl delete deployment web]
    checkpoints:
      - title: {en: web has six pods on several nodes, fr: web a six Pods sur plusieurs nœuds}
        see: {pods: app=web, ready: 6, nodeCount: {min: 2}}

  - title: {en: "Step 3: nodeSelector", fr: "Étape 3 : le nodeSelector"}
    say:
      en: Tie db to a label, ask for one that no node has, then give it to another node.
      fr: Liez db à un label, demandez-en un qu'aucun nœud ne porte, puis posez-le sur un autre nœud.
    commands:
      - kubectl label node $N1 disque=ssd
      - kubectl apply -f db.yaml
      - kubectl patch deployment db -p '{"spec":{"template":{"spec":{"nodeSelector":{"disque":"nvme"}}}}}'
      - kubectl label node $N2 disque=nvme
    checkpoints:
      - title: {en: "disque=ssd: both db pods run on $N1", fr: "disque=ssd : les deux Pods db tournent sur $N1"}
        after: [{node: $N1, label: disque=ssd}]
        see: {pods: app=db, ready: 2, on: $N1}
      - title: {en: "No disque=nvme: the new pod is Pending", fr: "Pas de disque=nvme : le nouveau Pod est Pending"}
        see: {pods: app=db, ready: 2, pending: 1, reason: node affinity/selector}
      - title: {en: "disque=nvme: db ends its rollout on $N2", fr: "disque=nvme : db termine son rollout sur $N2"}
        see:
          - {object: deployment/db, has: {spec: {template: {spec: {nodeSelector: {disque: nvme}}}}}}
          - {pods: app=db, rolledOut: true, on: $N2}
          - {node: $N2, label: disque=nvme}

  - title: {en: "Step 4: node affinity", fr: "Étape 4 : l'affinité de nœud"}
    say:
      en: Zones a and b are required, and a is preferred. Then take the label off, and put it back.
      fr: Les zones a et b sont exigées, et a est préférée. Retirez ensuite le label, puis remettez-le.
    commands:
      - kubectl label node $N2 zone=a
      - kubectl label node $N3 zone=b
      - kubectl apply -f app-zone.yaml
      - kubectl label node $N2 zone-
      - kubectl label node $N2 zone=a
    checkpoints:
      - title: {en: app-zone keeps to $N2 and $N3, fr: app-zone s'en tient à $N2 et $N3}
        after: [[{node: $N2, label: zone=a}, {node: $N3, label: zone=b}]]
        see: {pods: app=app-zone, ready: 4, on: [$N2, $N3]}
      - title: {en: Most of its pods are on $N2, fr: Ses Pods sont surtout sur $N2}
        after: [{node: $N2, label: zone=a}]
        see: {pods: app=app-zone, at: $N2, ready: {min: 3}}
      - title: {en: They stay while $N2 has no zone, fr: Ils restent pendant que $N2 n'a plus de zone}
        after:
          - {node: $N2, label: zone=a}
          - [{node: $N2, label: zone-}, {pods: app=app-zone, at: $N2, count: {min: 1}}]
        see: [{node: $N2, label: zone=a}, {pods: app=app-zone, at: $N2, count: {min: 1}, moved: 0}]

  - title: {en: "Step 5: anti-affinity and spread", fr: "Étape 5 : éloigner les réplicas"}
    say:
      en: A strict rule leaves a replica without a node. A soft one places them all.
      fr: Une règle stricte laisse un réplica sans nœud. Une règle souple les place tous.
    commands:
      - kubectl apply -f web-ha.yaml
      - kubectl scale deployment web-ha --replicas=4
      - kubectl apply -f web-spread.yaml
      - kubectl delete deployment web-ha web-spread
    checkpoints:
      - title: {en: web-ha has one pod a node, fr: web-ha a un seul Pod par nœud}
        see: {pods: app=web-ha, ready: {min: 3}, nodeCount: {min: 3}}
      - title: {en: Anti-affinity keeps a fourth Pending, fr: L'anti-affinité en laisse un quatrième Pending}
        see: {pods: app=web-ha, pending: {min: 1}, reason: anti-affinity}
        # With more than three nodes.
        unless: {pods: app=web-ha, count: 4, nodeCount: 4}
      - title: {en: "web-spread has four pods, evenly spread", fr: web-spread a quatre Pods bien répartis}
        see: {pods: app=web-spread, ready: 4, spread: {maxSkew: 1}}

  - title: {en: "Step 6: taints and tolerations", fr: "Étape 6 : réserver un nœud"}
    say:
      en: A taint turns pods away, a toleration lets them in, and a selector brings them there.
      fr: Un taint repousse les Pods, une toleration les laisse entrer, et un sélecteur les y amène.
    commands:
      - kubectl taint nodes $N3 dedie=batch:NoSchedule
      - kubectl create deployment normal --image=nginx:1.26-alpine --replicas=6
      - kubectl apply -f batch-tol.yaml
      - kubectl label node $N3 dedie=batch
      - kubectl patch deployment batch-tol -p '{"spec":{"template":{"spec":{"nodeSelector":{"dedie":"batch"}}}}}'
      - kubectl taint nodes $N3 dedie=batch:NoSchedule-
      - kubectl delete deployment normal batch-tol
    checkpoints:
      - title: {en: The taint keeps normal off $N3, fr: Le taint écarte normal de $N3}
        after: [&dedicated {node: $N3, taint: "dedie=batch:NoSchedule"}]
        see: [*dedicated, {pods: app=normal, ready: 6, notOn: $N3}]
      - title: {en: A toleration does not draw batch-tol to $N3, fr: Une toleration n'attire pas batch-tol sur $N3}
        see: [*dedicated, {pods: app=batch-tol, ready: 6, nodeCount: {min: 2}}]
      - title: {en: "With a selector, all six are on $N3", fr: "Avec un sélecteur, les six sont sur $N3"}
        after: [*dedicated]
        see: [{node: $N3, label: dedie=batch}, {pods: app=batch-tol, ready: 6, on: $N3}]
      - title: {en: The taint has come off $N3, fr: $N3 n'a plus ce taint}
        after: [*dedicated]
        see: {node: $N3, taint: "dedie:NoSchedule-"}

  - title: {en: "Step 7 (optional): NoExecute", fr: "Étape 7 (au choix) : NoExecute"}
    optional: true
    say:
      en: This taint also sends away the pods that are there, the system's too. Do not leave it on.
      fr: Ce taint chasse aussi les Pods déjà là, y compris ceux du système. Ne le laissez pas en place.
    commands:
      - kubectl create deployment evincables --image=nginx:1.26-alpine --replicas=6
      - kubectl taint nodes $N2 urgence=oui:NoExecute
      - kubectl taint nodes $N2 urgence=oui:NoExecute-
      - kubectl delete deployment evincables
    checkpoints:
      - title: {en: Pods leave $N2 and are replaced elsewhere, fr: Des Pods quittent $N2 et renaissent ailleurs}
        after: [&urgent {node: $N2, taint: "urgence=oui:NoExecute"}]
        see: {replaced: app=evincables, from: $N2, cause: taint}
      - title: {en: The taint has come off $N2, fr: $N2 n'a plus ce taint}
        after: [*urgent]
        see: {node: $N2, taint: "urgence:NoExecute-"}

  - title: {en: "Step 8: a budget and a drain", fr: "Étape 8 : un budget face au drain"}
    say:
      en: NODE is a node that hosts a critique pod. Its drain gives up, until the budget is loosened.
      fr: NODE est un nœud qui héberge un Pod critique. Son drain échoue tant que le budget n'est pas assoupli.
    commands:
      - kubectl apply -f critique.yaml
      - kubectl drain $NODE --ignore-daemonsets --delete-emptydir-data --timeout=40s
      - kubectl delete pdb critique-pdb
      - kubectl apply -f critique-pdb.yaml
      - kubectl drain $NODE --ignore-daemonsets --delete-emptydir-data --timeout=90s
      - kubectl uncordon $NODE
    checkpoints:
      - title:
          en: "minAvailable: 3 keeps critique on $NODE, though it is cordoned"
          fr: "minAvailable: 3 retient critique sur $NODE, pourtant isolé"
        after: [&strict {object: pdb/critique-pdb, has: {spec: {minAvailable: 3}}}]
        see:
          - *strict
          - {node: $NODE, cordoned: true}
          - {pods: app=critique, at: $NODE, count: {min: 1}}
      - title:
          en: "maxUnavailable: 1 lets it be evicted and replaced elsewhere"
          fr: "maxUnavailable: 1 permet de l'évincer et de le recréer ailleurs"
        after: [{object: pdb/critique-pdb, has: {spec: {maxUnavailable: 1}}}]
        see: [{replaced: app=critique, from: $NODE, cause: eviction}, {pods: app=critique, notOn: $NODE}]
      - title: {en: $NODE is back in service, fr: $NODE est remis en service}
        after: [[{pods: app=critique, count: {min: 1}}, {node: $NODE, cordoned: true}]]
        see: {node: $NODE, ready: true, cordoned: false}

  - title: {en: Cleanup, fr: Nettoyage}
    say:
      en: Take the labels off the nodes, and any taint or cordon that is left. Deleting the namespace ends the lab.
      fr: Retirez les labels des nœuds, et tout taint ou cordon qui reste. La suppression du namespace termine le lab.
    commands:
      - kubectl label node $N1 $N2 $N3 disque- zone- dedie-
      - kubectl delete namespace $namespace
    checkpoints:
      - title: {en: $namespace is deleted, fr: $namespace est supprimé}
        see: {ownNamespace: deleted}
