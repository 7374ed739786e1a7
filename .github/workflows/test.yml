name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      # No compiler is used: node-pty's prebuilt binaries are what users get.
      - run: npm ci --ignore-scripts
      - run: npm run build
      - run: node test/run.js test/portable

  # The whole suite drives Debian's builds of gdb, vim, tmux, xterm and others, and needs root.
  full:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: node:20-bookworm
      # Tests make mount, network and pid namespaces of their own.
      options: --init --privileged
    steps:
      - uses: actions/checkout@v4
        with:
          # A test builds the last release from the history.
          fetch-depth: 0
      - name: Install micromamba
        run: |
          curl -fsSL https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64 -o /usr/local/bin/micromamba
          chmod +x /usr/local/bin/micromamba
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
