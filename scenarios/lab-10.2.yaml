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
