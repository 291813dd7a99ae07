# A tag such as v2.0.0 makes a GitHub release. Run by hand, this builds and tests the same files and releases nothing.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  platform:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # The image decides the oldest glibc that the addon runs on: 2.31.
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, image: 'node:20-bullseye' }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, image: 'node:20-bullseye' }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, image: 'node:20-alpine' }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, image: 'node:20-alpine' }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64-msvc, runner: windows-2025 }
          - { platform: win32-arm64-msvc, runner: windows-11-arm }
    steps:
      - name: Keep line ends as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      # Not as the job's container: on arm64, the runner cannot run actions in Alpine.
      - name: Build, test and pack in a container
        if: matrix.image
        env:
          IMAGE: ${{ matrix.image }}
        run: |
          docker run --rm --volume "$PWD:/codegraph" --workdir /codegraph "$IMAGE" sh -euc '
            if command -v apk; then apk add bash build-base curl git; fi
            curl --proto =https --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --profile minimal
            . ~/.cargo/env
            .ci/release'

      - if: ${{ !matrix.image }}
        uses: actions/setup-node@v5
        with:
          node-version: 20
      - if: ${{ !matrix.image }}
        uses: dtolnay/rust-toolchain@stable
      - name: Build, test and pack
        if: ${{ !matrix.image }}
        run: .ci/release

      - name: Check that this is the platform it should be
        env:
          PLATFORM: ${{ matrix.platform }}
        run: test -f "dist/codegraph-$PLATFORM.tgz"
      - uses: actions/upload-artifact@v4
        with:
          name: platform-${{ matrix.platform }}
          path: dist

  release:
    needs: platform
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: actions/download-artifact@v5
        with:
          pattern: platform-*
          merge-multiple: true
          path: dist
      - name: Pack the package for all platforms, stamp the install scripts and write the checksums
        run: |
          tag=v$(node --print 'require("./package.json").version')
          if [ "$GITHUB_REF_TYPE" = tag ] && [ "$GITHUB_REF_NAME" != "$tag" ]; then
            echo "::error::package.json is at $tag, not $GITHUB_REF_NAME"
            exit 1
          fi
          node scripts/release.js common dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$tag"
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist
      - if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
