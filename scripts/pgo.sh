#!/usr/bin/env bash
# Builds target/pgo/release/ferz, optimised by a profile of its own search. Needs: rustup component add llvm-tools
set -euo pipefail
cd "$(dirname "$0")/.."

profdata="$(rustc --print target-libdir)/../bin/llvm-profdata"
if ! "$profdata" --version >/dev/null 2>&1; then
    echo "llvm-profdata is missing: run 'rustup component add llvm-tools'" >&2
    exit 1
fi
mkdir -p target/pgo
# On Windows rustc needs the path with its drive.
folder="$(cd target/pgo && { pwd -W 2>/dev/null || pwd; })"
rm -f "$folder"/*.profraw

# The flags are joined by a control character, so that the folder's name may have spaces.
build() {
    CARGO_ENCODED_RUSTFLAGS="$(IFS=$'\x1f' && echo "$*")" cargo build --release --locked --package ferz --target-dir "$folder"
}

build "-Cprofile-generate=$folder"
# Each instruction set has its own copy of the search. Those that this CPU lacks refuse to run.
for level in avx512 avx2 sse4.2 sse2 neon; do
    if "$folder/release/ferz" --cpu $level perft 5 >/dev/null 2>&1; then
        "$folder/release/ferz" --cpu $level bench
        "$folder/release/ferz" --cpu $level solve "kbK5/pp6/1P6/8/8/8/8/R7 w" --stipulation '#5' >/dev/null
    fi
done
# Without --sparse, code that did not run here would be taken for cold, and be slow on the CPUs that need it.
"$profdata" merge --sparse --output "$folder/ferz.profdata" "$folder"/*.profraw
# Left alone, LLVM inlines every hot step into the node, which makes the search slower than with no profile.
build "-Cprofile-use=$folder/ferz.profdata" \
    -Cllvm-args=-inline-enable-cost-benefit-analysis=false -Cllvm-args=-hot-callsite-threshold=250
"$folder/release/ferz" bench
