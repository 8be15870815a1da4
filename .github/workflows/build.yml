# Runs the tests and builds a release on each system. It publishes nothing.
name: Build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    steps:
      # The samples of stored files must keep their bytes.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal --target wasm32-unknown-unknown --no-self-update
      - run: rustup default stable
      - run: cargo test --locked
      - run: python scripts/release
      - name: Start the program on a system with glibc 2.28
        if: runner.os == 'Linux'
        run: |
          tar -xzf target/publish/fourline-*/fourline-[0-9]*-linux-gnu.tar.gz -C "$RUNNER_TEMP"
          program=$(echo "$RUNNER_TEMP"/fourline-*-linux-gnu/fourline)
          echo 4453 | docker run --rm -i -v "$program:/fourline:ro" almalinux:8 /fourline solve | grep -x '4453 -2'
      - uses: actions/upload-artifact@v4
        with:
          name: fourline-${{ matrix.system }}
          path: target/publish/fourline-*/
          if-no-files-found: error
