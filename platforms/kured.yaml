# yaml-language-server: $schema=../docs/platform.schema.json
version: 1
name: kured
title: kured
recognise: {daemonSet: kured, rank: 10}
method: in-place
maxSurge: 0
maxUnavailable: 1
order: random
cordon: batch
bootTime: 2m
drain: {onTimeout: fail, barePods: evict}
flags:
  command: kured
  maxUnavailable: --concurrency={value}
  drainTimeout: --drain-timeout={seconds}s
  soak: --lock-release-delay={seconds}s
