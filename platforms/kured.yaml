# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: kured
title: kured
sources:
  - https://github.com/kubereboot/kured/blob/main/cmd/kured/main.go
unconfirmed: [bootTime]
caveats:
  - en: kured’s arguments are not read. The time leaves out its wait before each node, up to --period (1h by default).
    fr: Les arguments de kured ne sont pas lus. La durée omet son attente avant chaque nœud, au plus --period (1 h par défaut).
recognise: {daemonSet: kured, rank: 10}
method: in-place
maxSurge: 0
maxUnavailable: 1
order: random
cordon: batch
bootTime: 2m
# With --drain-timeout it gives the node back and tries again later, so the roll never ends. With --force-reboot too,
# onTimeout is proceed.
drain: {onTimeout: fail, barePods: evict}
flags:
  command: kured
  maxUnavailable: --concurrency={value}
  drainTimeout: --drain-timeout={seconds}s
  soak: --lock-release-delay={seconds}s
backOut:
  stop:
    en: Take kured’s lock once the node in hand has released it. No other node reboots until the annotation is removed.
    fr: Prenez le verrou de kured dès que le nœud en cours l’a rendu. Aucun autre ne redémarre tant que l’annotation reste.
  commands:
    - kubectl -n kube-system annotate daemonset kured weave.works/kured-node-lock='{"nodeID":"manual"}'
