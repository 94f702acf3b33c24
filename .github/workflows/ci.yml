# Lints, builds each platform's binary, and tests it on that platform. A version tag then publishes those same binaries.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  lint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24 }
      - name: Install actionlint
        run: |
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >>"$GITHUB_PATH"
      - run: npm ci
      - run: scripts/lint.sh

  # The whole suite, on both engines: three real releases of DSH, the panel in Chromium, and installs from a local registry.
  suite:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: "${{ matrix.node }}" }
      - name: Install bubblewrap, and allow the user namespaces that it needs
        run: |
          sudo apt-get update -q
          sudo apt-get install -q -y bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npm test

  build:
    name: build ${{ matrix.platform }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64-gnu, os: ubuntu-24.04, flags: --zig }
          - { platform: linux-arm64-gnu, os: ubuntu-24.04, flags: --zig }
          - { platform: linux-x64-musl, os: ubuntu-24.04, flags: --zig }
          - { platform: linux-arm64-musl, os: ubuntu-24.04, flags: --zig }
          - { platform: darwin-x64, os: macos-15 }
          - { platform: darwin-arm64, os: macos-15 }
          - { platform: win32-x64-msvc, os: windows-2025 }
          - { platform: win32-arm64-msvc, os: windows-2025 }
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24 }
      - run: rustup target add "$(node -p "require('./npm/$PLATFORM/package.json').rustTarget")"
      - name: Install cargo-zigbuild
        if: matrix.flags == '--zig'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install -r scripts/cross/requirements.txt
          echo "$RUNNER_TEMP/zig/bin" >>"$GITHUB_PATH"
      - run: node scripts/build.js --platform "$PLATFORM" ${{ matrix.flags }} --out dist -- --locked
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist
          if-no-files-found: error

  test:
    name: test ${{ matrix.target.platform }} on Node ${{ matrix.node }}
    needs: build
    runs-on: ${{ matrix.target.os }}
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
        target:
          - { platform: linux-x64-gnu, os: ubuntu-24.04 }
          - { platform: linux-arm64-gnu, os: ubuntu-24.04-arm }
          - { platform: linux-x64-musl, os: ubuntu-24.04 }
          - { platform: linux-arm64-musl, os: ubuntu-24.04-arm }
          - { platform: darwin-x64, os: macos-15-intel }
          - { platform: darwin-arm64, os: macos-15 }
          - { platform: win32-x64-msvc, os: windows-2025 }
          - { platform: win32-arm64-msvc, os: windows-11-arm }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: "${{ matrix.node }}" }
      - uses: actions/download-artifact@v5
        with: { name: "${{ matrix.target.platform }}" }
      - run: npm ci
      - name: Install the host, whose Cordis the store's tests import
        run: node -e 'import("./__test__/support/install.js").then((host) => host.installHost("0.1.0"))'
      - if: ${{ !endsWith(matrix.target.platform, 'musl') }}
        run: node scripts/test-binary.js
      - if: endsWith(matrix.target.platform, 'musl')
        run: docker run --rm -v "$PWD:/src" -w /src node:${{ matrix.node }}-alpine node scripts/test-binary.js

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [lint, suite, test]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with: { node-version: 24 }
      - uses: actions/download-artifact@v5
        with: { path: dist, merge-multiple: true }
      - name: Publish the platform packages, then the root
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          registry=$(npm config get registry)
          npm config set "${registry#*:}:_authToken" "$NPM_TOKEN"
          node scripts/publish.js --from dist --git-tag "$GITHUB_REF_NAME" -- --provenance
