name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # With musl, and with the flag in .cargo/config.toml, a binary needs no C library beside it.
          - { runner: ubuntu-24.04, system: linux-x86_64, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, system: linux-aarch64, target: aarch64-unknown-linux-musl }
          - { runner: windows-latest, system: windows-x86_64, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { runner: macos-latest, system: macos-aarch64, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, system: macos-x86_64, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      CARGO_BUILD_TARGET: ${{ matrix.target }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - run: rustup default stable && rustup update stable --no-self-update
      - run: rustup target add "$CARGO_BUILD_TARGET"
      - run: cargo test --locked
      - run: cargo build --release --locked
      - run: scripts/package.sh "target/$CARGO_BUILD_TARGET/release/ferz${{ matrix.suffix }}" "ferz-$GITHUB_REF_NAME-${{ matrix.system }}"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.system }}
          path: target/dist/ferz-*.*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ferz-*
        env:
          GH_TOKEN: ${{ github.token }}
