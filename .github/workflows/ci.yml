name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Lint, types and every suite
    runs-on: ubuntu-24.04
    # The tests' apps are Debian's packages.
    container:
      image: node:20-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures
          path: artifacts/
          if-no-files-found: ignore

  platform:
    name: Self-test and editor suite on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends xvfb xauth openbox dbus at-spi2-core mousepad
      - name: Self-test
        run: |
          echo '```' >> "$GITHUB_STEP_SUMMARY"
          node dist/cli.js doctor --self-test | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Editor suite
        if: ${{ !cancelled() }}
        # With a display, the suite takes desktop VS Code in place of code-server.
        run: ${{ runner.os == 'Linux' && 'xvfb-run --auto-servernum' || '' }} npm run test:editor
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: failures-${{ matrix.os }}
          path: artifacts/
          if-no-files-found: ignore

  package:
    name: Six VSIXs
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run package -- --all
      - uses: actions/upload-artifact@v4
        with:
          name: vsix
          path: release/*.vsix
