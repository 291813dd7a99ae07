#!/usr/bin/env bash
# Writes to the given file a profile of the addon at work, for `-C profile-use`. It leaves an instrumented addon in
# place. The work is this checkout and its cases, so that a release fetches nothing else.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

rustup component add llvm-tools
RUSTFLAGS="${RUSTFLAGS-} -C profile-generate" node scripts/build.js

export LLVM_PROFILE_FILE=$work/%m.profraw
node --test __test__/cases.test.js
mkdir "$work/project"
cp -R __test__ bench js src "$work/project"
node js/cli.js init "$work/project"
for name in extract resolve commit survey locate; do
  node js/cli.js callers "$name" --path "$work/project"
  node js/cli.js explore "how does $name work" --path "$work/project"
done >/dev/null

"$(rustc --print target-libdir)/../bin/llvm-profdata" merge --output "$1" "$work"/*.profraw
