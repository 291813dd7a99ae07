#!/bin/sh
# Installs the standalone codegraph binary, which needs no Node. `--help` lists the options.
# Nothing runs before the last line, so a download that was cut short does nothing.
set -eu

# The release workflow puts its own address here.
stamped_release=''

usage() {
  cat <<'USAGE'
Usage: install.sh [--release URL | --build] [--bin-dir DIR] [--no-setup]

  --release URL  Download from this folder of release files [default: this script's release]
  --build        Build the checkout that holds this script [default in a checkout]
  --bin-dir DIR  Where to link the command [default: ~/.local/bin]
  --no-setup     Do not run `codegraph install` at the end
USAGE
}

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

platform() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=darwin ;;
    MINGW* | MSYS* | CYGWIN*) fail "on Windows, run install.ps1 in PowerShell." ;;
    *) fail "there is no release for $(uname -s). Run install.sh --build in a checkout." ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) cpu=x64 ;;
    aarch64 | arm64) cpu=arm64 ;;
    *) fail "there is no release for $(uname -m). Run install.sh --build in a checkout." ;;
  esac
  # Under Rosetta, an Apple processor says that it is an Intel one.
  if [ "$system" = darwin ] && [ "$(sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then cpu=arm64; fi
  echo "$system-$cpu"
}

fetch() {
  if has curl; then
    curl --fail --silent --show-error --location --output "$stage/$1" "$release/$1"
  elif has wget; then
    wget -q -O "$stage/$1" "$release/$1"
  else
    fail "curl or wget is needed to download a release."
  fi || fail "cannot download $release/$1. Nothing was changed."
}

sha256() {
  if has sha256sum; then
    sha256sum
  elif has shasum; then
    shasum -a 256
  else
    fail "sha256sum or shasum is needed to verify a release."
  fi
}

download() {
  archive=codegraph-$(platform).tar.gz
  echo "Downloading $release/$archive"
  fetch SHA256SUMS
  fetch "$archive"
  expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$stage/SHA256SUMS")
  actual=$(sha256 <"$stage/$archive")
  [ "${actual%% *}" = "$expected" ] || fail "$archive does not match its SHA-256 checksum. Nothing was changed."
  mkdir "$stage/bin"
  tar -xzf "$stage/$archive" -C "$stage/bin" codegraph || fail "cannot unpack $archive. Nothing was changed."
}

build() {
  checkout=$(dirname "$0")
  # Piped into a shell, this script has no folder, and the working one may hold some other crate.
  if [ ! -f "$0" ] || ! grep -qs '^name = "codegraph"' "$checkout/Cargo.toml"; then
    fail "this script is not in a checkout. Give it a release's address with --release URL."
  fi
  has cargo || fail "building needs Rust (https://rustup.rs) and a C compiler."
  PATH=$PATH:$stage/bin cargo install --locked --no-default-features --path "$checkout" --root "$stage" ||
    fail "the build failed. Nothing was changed."
}

main() {
  release=$stamped_release
  bin_dir=$HOME/.local/bin
  wants_setup=yes
  while [ $# -gt 0 ]; do
    case $1 in
      --release | --bin-dir)
        [ -n "${2-}" ] || fail "$1 needs a value."
        if [ "$1" = --release ]; then release=${2%/}; else bin_dir=${2%/}; fi
        shift
        ;;
      --build) release='' ;;
      --no-setup) wants_setup=no ;;
      -h | --help) usage && return ;;
      *) fail "unknown option $1. --help lists the options." ;;
    esac
    shift
  done

  # `codegraph install` gives agents this path when the command is not on PATH.
  home=${XDG_DATA_HOME:-$HOME/.local/share}/codegraph
  binary=$home/bin/codegraph
  mkdir -p "$home/bin" "$bin_dir"
  # On the same file system, so that the last step is one rename.
  stage=$(mktemp -d "$home/staging.XXXXXX")
  trap 'rm -rf "$stage"' EXIT
  trap 'exit 1' HUP INT TERM

  if [ -n "$release" ]; then download; else build; fi
  version=$("$stage/bin/codegraph" --version </dev/null) || fail "the binary does not run here. Nothing was changed."
  mv -f "$stage/bin/codegraph" "$binary"
  [ "$(cd "$bin_dir" && pwd -P)" = "$(cd "$home/bin" && pwd -P)" ] || ln -sf "$binary" "$bin_dir/codegraph"
  echo "Installed CodeGraph $version as $bin_dir/codegraph"

  case :$PATH: in
    *:"$bin_dir":* | *:"$bin_dir"/:*)
      found=$(command -v codegraph)
      [ "$found" = "$bin_dir/codegraph" ] || echo "Note that $found comes before it on your PATH."
      ;;
    *) echo "To run it by name, add $bin_dir to your PATH." ;;
  esac

  # Under `curl | sh` standard input is this script, so the answers come from the terminal that output goes to.
  # Not from /dev/tty, which macOS cannot poll.
  if [ "$wants_setup" = yes ] && [ -t 1 ]; then
    "$binary" install <&1
  else
    echo "To set up your agents, run: $bin_dir/codegraph install"
  fi
}

main "$@"
