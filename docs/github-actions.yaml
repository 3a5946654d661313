# Copy to .github/workflows/drains.yaml, in a repository that has manifests/ and accepted-risks.yaml.
name: Drains

on: pull_request

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false

      - name: Install kubedrill
        env:
          # A repository variable: the URL of a tarball from "npm pack", or of kubedrill's git repository.
          PACKAGE: ${{ vars.KUBEDRILL_PACKAGE }}
        run: npm install --global "${PACKAGE:?Set the variable KUBEDRILL_PACKAGE}"

      # Exit code 1 only says that the base branch has findings.
      - name: Audit the base branch
        run: kubedrill audit --from base/manifests --delete-emptydir-data -o json > baseline.json || test $? -eq 1

      - name: Fail on what is new
        run: >-
          kubedrill audit --from manifests --delete-emptydir-data
          --baseline baseline.json --accept-file accepted-risks.yaml --junit audit.xml

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: audit
          path: audit.xml
