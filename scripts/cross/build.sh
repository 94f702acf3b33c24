#!/usr/bin/env bash
# Cross-builds the named platforms, or all that link on Linux, into dist/. Run setup.sh first.
set -euo pipefail
cd "$(dirname "$0")/../.."
tools="$PWD/.cache/cross"
export PATH="$tools/rust/bin:$tools/venv/bin:$PATH" CARGO_TARGET_DIR="$tools/target"

build() { nice -n 19 node scripts/build.js --zig --out dist --platform "$@"; }

# conda-forge has no standard library for these targets, so cargo builds one, which is an unstable feature.
build_with_std() { RUSTC_BOOTSTRAP=1 build "$@" -- -Zbuild-std; }

# msvc needs the Windows SDK, so gnullvm stands in for it. napi-build asks that target for a libnode, which is never
# linked: the addon finds Node's symbols when it loads.
build_for_wine() {
  mkdir -p "$tools/libnode"
  : >"$tools/libnode/libnode.dll"
  printf '!<arch>\n' >"$tools/libnode/libnode.a"
  LIBNODE_PATH="$tools/libnode" build_with_std win32-x64-msvc --target x86_64-pc-windows-gnullvm
}

[ $# -gt 0 ] || set -- win32-x64-msvc linux-{arm64,x64}-gnu darwin-{arm64,x64} linux-{x64,arm64}-musl
for platform in "$@"; do
  case $platform in
  win32-x64-msvc) build_for_wine ;;
  *-musl) build_with_std "$platform" ;;
  *) build "$platform" ;;
  esac
done
