# It has been checked with actionlint, but not run. docs/limits.md says which of its builds have been made elsewhere.
name: Release

on:
  push:
    tags: ["v*"]
  # By hand it builds the packages, and drafts no release.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # These are linked against an old glibc, whatever the runner has.
          - { os: ubuntu-24.04, desktop: "linux-x86_64,linux-arm64", more: "web,android" }
          # With Microsoft's linker, so that Visual Studio can link the static library. Its C runtime is static too.
          - { os: windows-2025, desktop: windows-x86_64, more: windows-x86_64 }
          - { os: macos-26, desktop: macos, more: ios }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update
      - name: Install micromamba, which installs the cross-compilers
        if: runner.os == 'Linux'
        run: |
          "$CONDA/bin/conda" create --yes --override-channels --channel conda-forge --prefix "$RUNNER_TEMP/mamba" micromamba
          echo "$RUNNER_TEMP/mamba/bin" >>"$GITHUB_PATH"
      - run: cargo xtask dist --target ${{ matrix.desktop }}
      - name: Try the command
        run: target/dist/townclock-cli/bin/townclock verify examples/millbrook
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: test "$(target/dist/townclock-cli/bin/townclock --version)" = "townclock ${GITHUB_REF_NAME#v}"
      - run: cargo xtask godot --target ${{ matrix.desktop }},${{ matrix.more }}
      - uses: actions/upload-artifact@v7
        with:
          name: built-${{ matrix.os }}
          path: |
            target/built
            target/dist/*.zip
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update
      - run: rustup target add wasm32-unknown-unknown
      - uses: actions/download-artifact@v8
        with:
          pattern: built-*
          merge-multiple: true
          path: target
      - run: cargo xtask godot --prebuilt --desktop --target web,android,ios
      - run: cargo xtask csharp --prebuilt --desktop
      - run: cargo xtask js
      - name: Gather the packages
        run: |
          mkdir release
          cp target/dist/*.zip target/godot/*.zip target/csharp/*.{nupkg,tgz} target/js/*.tgz release
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: release
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag release/*
        env:
          GH_TOKEN: ${{ github.token }}
