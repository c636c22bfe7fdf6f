# It has been checked with actionlint, but not run. `.ci/run` has the suites that need Linux's own programs.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, chromium: google-chrome }
          - { os: windows-2025, chromium: "C:/Program Files/Google/Chrome/Application/chrome.exe" }
          - { os: macos-26, chromium: "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" }
    runs-on: ${{ matrix.os }}
    env:
      CARGO_INCREMENTAL: "0"
      CARGO_PROFILE_DEV_DEBUG: "false"
      CHROMIUM: ${{ matrix.chromium }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update
      - run: rustup target add wasm32-unknown-unknown
      - run: cargo xtask test rust csharp js bevy
      - run: cargo xtask dist --debug
      - name: Try the C library
        run: |
          cmake -S examples/cpp -B target/cpp -DCMAKE_PREFIX_PATH="$GITHUB_WORKSPACE/target/dist/townclock-c" \
            -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=Release -DCMAKE_BUILD_TYPE=Release
          cmake --build target/cpp --config Release
          target/cpp/Release/millbrook
