# yaml-language-server: $schema=../docs/scenario.schema.json
name: webhook-deadlock
title: {en: A webhook deadlock, fr: L'interblocage d'un webhook}
description:
  en: A drain evicts the only pod behind a webhook, which then refuses every new pod, its own included. With --demo=production.
  fr: Un drain évince le seul Pod d'un webhook, qui refuse alors tout nouveau Pod, y compris le sien. Avec --demo=production.
needs: {demo: production}
steps:
  - title: {en: One pod admits all the others, fr: Un Pod admet tous les autres}
    say:
      en: The API server asks the policy webhook about every new pod. With failurePolicy Fail, no answer means no.
      fr: Le serveur d'API consulte le webhook policy pour chaque nouveau Pod. Avec failurePolicy Fail, le silence vaut refus.
    expect:
      - {title: {en: Its only pod is on worker-1, fr: Son seul Pod est sur worker-1}, workload: policy/policy, ready: 1, on: worker-1}
      - {title: {en: So is one of web's three, fr: Un des trois Pods de web aussi}, workload: shop/web, at: worker-1, ready: 1}

  - title: {en: Evict it, fr: L'évincer}
    say:
      en: No budget protects it, so it goes. Its replacement is a new pod like any other, and nobody is left to admit it.
      fr: Aucun budget ne le protège, il part donc. Son remplaçant est un nouveau Pod comme un autre, et plus personne n'est là pour l'admettre.
    drain: {node: worker-1, bystanders: true, podSelector: app=policy}
    expect:
      title: {en: The webhook refuses its own pod, fr: Le webhook refuse son propre Pod}
      workload: policy/policy
      count: 0
      reason: failed calling webhook

  - title: {en: Finish the drain, fr: Terminer le drain}
    say:
      en: The drain succeeds, and reports nothing amiss. Yet outside kube-system, what it evicts is not replaced.
      fr: Le drain réussit sans rien signaler. Pourtant, hors de kube-system, ce qu'il évince n'est pas remplacé.
    drain: {node: worker-1, bystanders: true}
    expect:
      - title: {en: web stays at 2 of 3, fr: web reste à 2 sur 3}
        workload: shop/web
        count: 2
        reason: failed calling webhook
      - {title: {en: Its budget is now shut, fr: Son budget est désormais fermé}, budget: shop/web, allows: 0}

  - title: {en: Uncordon worker-1, fr: Remettre worker-1 en service}
    say:
      en: Giving the node back changes nothing. The pods do not lack a place; they are never created.
      fr: Rendre le nœud n'y change rien. Les Pods ne manquent pas de place ; ils ne sont jamais créés.
    uncordon: worker-1
    fastForward: true
    expect:
      title: {en: "Five minutes on, there is still no policy pod", fr: "Cinq minutes plus tard, toujours aucun Pod policy"}
      workload: policy/policy
      count: 0
      for: 5m

  - title: {en: What now?, fr: Que faire ?}
    ask:
      question:
        en: The webhook needs a pod, and the pod needs the webhook. How do you get out, and how do you stay out?
        fr: Le webhook a besoin d'un Pod, et le Pod a besoin du webhook. Comment en sortir, et ne pas y retomber ?
      answer:
        en: Start a pod that it does not check, or remove its configuration for a moment. Then exempt its namespace, and spread two replicas under a budget.
        fr: Démarrer un Pod qu'il ne contrôle pas, ou retirer un instant sa configuration. Puis exempter son namespace, et répartir deux réplicas sous un budget.

  - title: {en: Break the glass, fr: Lancer le secours}
    say:
      en: This cluster keeps a spare backend, which the webhook's objectSelector leaves out. Once it answers, the controllers' next tries succeed.
      fr: Ce cluster garde un backend de secours, que l'objectSelector du webhook ignore. Dès qu'il répond, les contrôleurs réussissent leur tentative suivante.
    scale: {workload: policy/break-glass, replicas: 1}
    fastForward: true
    expect:
      - {title: {en: policy is back, fr: policy est de retour}, workload: policy/policy, ready: 1, within: 20m}
      - {title: {en: web is back to three, fr: web est revenu à trois}, workload: shop/web, ready: 3, within: 20m}
