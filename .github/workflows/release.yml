# NOT YET RUN. It has only been checked with actionlint, and nothing has been built on Windows or macOS.
name: Release

on:
  push:
    tags: ["v*"]
  # By hand it builds the archives, and drafts no release.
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
        # An old Linux, so that the binaries need no recent glibc.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo xtask dist
      - name: Try the command
        run: target/dist/townclock-cli/bin/townclock verify examples/millbrook
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: test "$(target/dist/townclock-cli/bin/townclock --version)" = "townclock ${GITHUB_REF_NAME#v}"
      - name: Try the C library
        run: |
          cmake -S examples/cpp -B target/cpp -DCMAKE_PREFIX_PATH="$GITHUB_WORKSPACE/target/dist/townclock-c" \
            -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=Release -DCMAKE_BUILD_TYPE=Release
          cmake --build target/cpp --config Release
          target/cpp/Release/millbrook
      - run: cargo xtask godot
      - uses: actions/upload-artifact@v4
        with:
          name: archives-${{ matrix.os }}
          path: target/dist/*.zip
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.os }}
          path: target/godot/*.zip
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - name: Make one Godot addon for all three systems
        run: |
          for addon in addon-*/*.zip; do unzip -oq "$addon"; done
          zip -rq "townclock-godot-${GITHUB_REF_NAME#v}.zip" addons
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag archives-*/*.zip townclock-godot-*.zip
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
