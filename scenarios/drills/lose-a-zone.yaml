# yaml-language-server: $schema=../../docs/scenario.schema.json
name: lose-a-zone
title: {en: Your workload loses a zone, fr: Votre workload perd une zone}
description:
  en: "The simulated machines of its busiest zone really stop. Live ones are cordoned, and only the pods of this workload are deleted there."
  fr: "Les machines simulées de sa zone la plus chargée s’arrêtent. Les nœuds réels sont cordonnés, et seuls les pods de ce workload y sont supprimés."
parameters: {workload: null, minReady: 1, maxRecovery: 10m, maxDowntime: 2s}
subject: {workload: $workload, minReady: $minReady, maxRecovery: $maxRecovery, maxDowntime: $maxDowntime}
steps:
  - title: {en: Choose its busiest zone, fr: Choisir sa zone la plus chargée}
    pick: {as: zone, busiest: zone}

  - title: {en: Lose zone $zone, fr: Perdre la zone $zone}
    say:
      en: "Replacements must find room in another zone. On a live cluster they do not first wait six minutes, as after a real failure."
      fr: "Les remplaçants doivent trouver place dans une autre zone. Sur un cluster réel, ils n’attendent pas six minutes comme après une vraie panne."
    lose: {zone: $zone}

  - title: {en: Wait for it to recover, fr: Attendre le rétablissement}
    wait: recovery
    fastForward: true
