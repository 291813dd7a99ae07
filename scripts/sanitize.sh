#!/usr/bin/env bash
# Runs the tests of extraction with tree-sitter and every grammar's scanner under AddressSanitizer.
# Only that C code is instrumented, and is linked ahead of the usual objects, so little is compiled.
# It leaves an instrumented addon in place: build again afterwards. Needs Linux and gcc.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compile() { gcc -c -O1 -g -w -fPIC -fsanitize=address,alignment -fno-sanitize-recover=all "$@"; }

folders=$(cargo metadata --format-version 1 | node -p '
  JSON.parse(fs.readFileSync(0)).packages.filter(({ name }) => /^(tree-sitter|arborium)/.test(name))
    .map((crate) => path.dirname(crate.manifest_path)).join("\n")')
count=0
for folder in $folders; do
  [[ ! -f $folder/src/lib.c ]] || runtime=$folder
  for scanner in $(find "$folder" -name scanner.c); do
    # COBOL's reads a few bytes past its own constant keywords, and makes no use of them.
    [[ $folder == *cobol* ]] && globals=0 || globals=1
    compile --param asan-globals=$globals -I "${scanner%/*}" -I "${scanner%/*}/src" "$scanner" -o "$work/$((count++)).o"
  done
done
printf '#!/bin/sh\nexec gcc -Wl,--allow-multiple-definition %s/*.o "$@" -lubsan\n' "$work" >"$work/link"
chmod +x "$work/link"

# Once in our region, and once with the system's allocator, whose blocks the sanitizer can watch.
echo 'void ts_set_allocator() {}' >"$work/ignore.c"
for allocator in region system; do
  compile -std=gnu11 -I "$runtime/src" -I "$runtime/include" "$runtime/src/lib.c" -o "$work/runtime.o"
  [[ $allocator == region ]] || compile "$work/ignore.c" -o "$work/allocator.o"
  ln -s link "$work/link-$allocator"
  cargo rustc --release --lib --crate-type=cdylib --features=dev \
    --config=profile.release.package.codegraph.opt-level=0 -- -C linker="$work/link-$allocator"
  cp --remove-destination target/release/libcodegraph.so codegraph.node
  grep -q __asan_report codegraph.node
  LD_PRELOAD=$(gcc -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0 \
    node --test __test__/cases.test.js __test__/damage.test.js
done
