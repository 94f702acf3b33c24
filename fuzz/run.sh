#!/usr/bin/env bash
# Fuzzes each Rust parser, then the two engines against each other: fuzz/run.sh [seconds a target] [target…]
# Needs `cargo install cargo-fuzz --locked` and `npm run build`.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-600}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(align clean json segment engines)

mkdir -p fuzz/target
export PITH_RULES=$PWD/fuzz/target/rules.json
node -e "import('./js/trim/rules.js').then((it) => console.log(JSON.stringify(it.ruleSetFor([]).rules)))" >"$PITH_RULES"

for target in "${targets[@]}"; do
  if [ "$target" = engines ]; then
    for ((end = SECONDS + seconds, rounds = 0; SECONDS < end; rounds++)); do
      PITH_FUZZ_RUNS=3000 PITH_FUZZ_SEED=$RANDOM$RANDOM node --test --test-reporter=dot \
        __test__/engine/parity.test.js __test__/repeats/align.test.js __test__/trim/{properties,json}.test.js
    done
    echo "engines: $rounds rounds"
    continue
  fi
  mkdir -p "fuzz/corpus/$target"
  for file in __test__/corpus/*/*/std*.txt; do head -c 2000 "$file" >"fuzz/corpus/$target/${file//\//-}"; done
  # The fuzzed code has no `unsafe`, so no sanitizer is needed, and stable Rust will do.
  cargo fuzz run --sanitizer none "$target" -- -max_total_time="$seconds" -max_len=4096 -verbosity=0 -print_final_stats=1
done
