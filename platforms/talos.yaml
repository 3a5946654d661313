# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: talos
title: Talos
sources:
  - https://github.com/siderolabs/talos/blob/main/pkg/kubernetes/kubernetes.go
  - https://github.com/siderolabs/talos/blob/main/cmd/talosctl/pkg/talos/nodedrain/nodedrain.go
  - https://github.com/siderolabs/talos/blob/main/cmd/talosctl/cmd/talos/upgrade.go
unconfirmed: [bootTime, order]
caveats:
  - en: This is the drain that a Talos node runs itself. From 1.13, talosctl drains in its place, and stops if that times out.
    fr: Il s’agit du drain qu’un nœud Talos mène lui-même. Depuis la 1.13, talosctl draine à sa place, et s’arrête si le délai expire.
recognise: {osImage: Talos, rank: 20}
method: in-place
maxSurge: 0
maxUnavailable: 1
order: name
cordon: batch
bootTime: 2m
drain: {timeout: 5m, onTimeout: proceed, maxGrace: 60s, barePods: leave}
backOut:
  stop:
    en: Upgrade no further node. Each that is done can boot its previous image again.
    fr: Ne mettez plus aucun nœud à niveau. Chaque nœud traité peut redémarrer sur son image précédente.
  commands:
    - talosctl rollback --nodes NODE
