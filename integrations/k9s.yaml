# kubedrill in k9s: copy this file into the plugins folder beside k9s's config.yaml. No key changes the cluster.
#
# k9s's KUBECONFIG may be a list, or empty though the environment has one.
# Only a single file becomes --kubeconfig, which printed commands repeat.
# Names reach the shell as arguments, never as part of its script.
plugins:
  kubedrill-drain:
    shortCut: Shift-D
    description: Forecast drain
    scopes: [nodes]
    command: env
    background: false
    args:
      - GIVEN=$KUBECONFIG
      - sh
      - -c
      - &paged |
        test -n "$(printenv GIVEN)" && export KUBECONFIG="$(printenv GIVEN)"
        test -f "$(printenv KUBECONFIG)" && set -- "$@" --kubeconfig "$(printenv KUBECONFIG)"
        "$@" --readonly 2>&1 | { less -+F -+E 2>/dev/null || { cat; read -r _ </dev/tty; }; }
      - sh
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
    command: env
    background: false
    args: [GIVEN=$KUBECONFIG, sh, -c, *paged, sh, kubedrill, forecast, outage, $NAME, --context=$CONTEXT]
  kubedrill-why-node:
    shortCut: Shift-Y
    description: Explain drain
    scopes: [nodes]
    command: env
    background: false
    args: [GIVEN=$KUBECONFIG, sh, -c, *paged, sh, kubedrill, why, --node=$NAME, --context=$CONTEXT]
  kubedrill-why:
    shortCut: Shift-Y
    description: Explain placement
    scopes: [pods]
    command: env
    background: false
    args: [GIVEN=$KUBECONFIG, sh, -c, *paged, sh, kubedrill, why, $NAMESPACE/$NAME, --context=$CONTEXT]
  kubedrill-drain-host:
    shortCut: Shift-D
    description: Forecast node drain
    scopes: [pods]
    command: env
    background: false
    args: [GIVEN=$KUBECONFIG, sh, -c, *paged, sh, kubedrill, forecast, drain, $COL-NODE, --ignore-daemonsets, --context=$CONTEXT]
