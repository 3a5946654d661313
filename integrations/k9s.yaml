# kubedrill in k9s: copy this file into the plugins folder beside k9s's config.yaml. No key changes the cluster.
#
# k9s's KUBECONFIG may be empty or a list, so it is passed as the variable and not as a flag. Names reach the shell as
# arguments, never as part of its script.
plugins:
  kubedrill-drain:
    shortCut: Shift-D
    description: Forecast drain
    scopes: [nodes]
    command: sh
    background: false
    args:
      - -c
      - &paged env "$@" --readonly 2>&1 | { less -+F -+E 2>/dev/null || { cat; read -r _ </dev/tty; }; }
      - sh
      - KUBECONFIG=$KUBECONFIG
      - kubedrill
      - forecast
      - drain
      - $NAME
      - --ignore-daemonsets
      - --context=$CONTEXT
  kubedrill-outage:
    shortCut: Shift-K
    description: Forecast outage
    scopes: [nodes]
    command: sh
    background: false
    args: [-c, *paged, sh, KUBECONFIG=$KUBECONFIG, kubedrill, forecast, outage, $NAME, --context=$CONTEXT]
  kubedrill-why-node:
    shortCut: Shift-Y
    description: Explain node
    scopes: [nodes]
    command: sh
    background: false
    args: [-c, *paged, sh, KUBECONFIG=$KUBECONFIG, kubedrill, why, --node=$NAME, --context=$CONTEXT]
  kubedrill-why:
    shortCut: Shift-Y
    description: Explain placement
    scopes: [pods]
    command: sh
    background: false
    args: [-c, *paged, sh, KUBECONFIG=$KUBECONFIG, kubedrill, why, $NAMESPACE/$NAME, --context=$CONTEXT]
  kubedrill-drain-host:
    shortCut: Shift-D
    description: Forecast node drain
    scopes: [pods]
    command: sh
    background: false
    args: [-c, *paged, sh, KUBECONFIG=$KUBECONFIG, kubedrill, forecast, drain, $COL-NODE, --ignore-daemonsets, --context=$CONTEXT]
