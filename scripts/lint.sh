#!/usr/bin/env bash
# Formatting, lints and types of all the code. Needs `npm ci`, Rust, actionlint and shellcheck.
set -euxo pipefail
cd "$(dirname "$0")/.."

npm run lint
npm run typecheck
actionlint
shellcheck .ci/run fuzz/run.sh scripts/*.sh scripts/cross/*.sh

for crate in Cargo.toml fuzz/Cargo.toml; do
  [ -f "$crate" ] || continue
  cargo fmt --manifest-path "$crate" --check
  cargo clippy --manifest-path "$crate" --all-targets -- -D warnings
done
