# shellcheck shell=bash
# Sourced by the release and the long tests. Installs pinned tools once, into ~/.cache/mcp-graft.
# Needs micromamba, python3 and cargo.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/mcp-graft

# Usage: conda_tool FOLDER PACKAGE...
conda_tool() {
  [ -e "$tools/$1/conda-meta/history" ] || micromamba create -q -y -p "$tools/$1" -c conda-forge "${@:2}" >&2
}

# Usage: cargo_tool CRATE VERSION. Unoptimised, since these run for seconds and take minutes to optimise.
cargo_tool() {
  [ -x "$tools/cargo-tools/bin/$1" ] ||
    CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=false \
      cargo install --quiet --locked --root "$tools/cargo-tools" "$1@$2"
  PATH=$PATH:$tools/cargo-tools/bin
}

use_llvm() {
  conda_tool llvm llvm-tools=22
  PATH=$tools/llvm/bin:$PATH
}

# Rust with the source of its standard library, and Zig as the C compiler and linker for every target.
use_cross_compilers() {
  conda_tool cross-rust rust=1.95 rust-src=1.95
  if [ ! -x "$tools/cross-zig/bin/cargo-zigbuild" ]; then
    python3 -m venv "$tools/cross-zig"
    "$tools/cross-zig/bin/pip" install --quiet ziglang==0.17.1 cargo-zigbuild==0.24.1
  fi
  PATH=$tools/cross-rust/bin:$tools/cross-zig/bin:$PATH
}
