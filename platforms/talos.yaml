# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: talos
title: Talos
recognise: {osImage: Talos, rank: 20}
method: in-place
maxSurge: 0
maxUnavailable: 1
order: name
cordon: batch
bootTime: 2m
drain: {timeout: 5m, onTimeout: proceed, maxGrace: 60s, barePods: leave}
