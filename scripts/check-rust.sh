#!/usr/bin/env bash
# Lints examples/rust, or builds it and requires that it earns its profiles.
#
# usage: scripts/check-rust.sh --lint | CONFORM
#
# It installs nothing, needs no network, and writes nothing in the repository.
# It uses the cargo on PATH, with the crates of these Debian packages:
#   librust-serde-dev librust-serde-derive-dev librust-serde-json-dev
#   librust-sha2-dev librust-unicode-normalization-dev
# Debian's own toolchain is cargo, rustc, rust-clippy and rustfmt.
set -euo pipefail

[ $# = 1 ] || { echo "usage: $0 --lint | CONFORM" >&2; exit 2; }
[ "$1" = --lint ] || conform=$(realpath "$(command -v "$1")")
crates=/usr/share/cargo/registry
[ -d $crates ] || { echo "$crates is missing: install the packages named at the top of $0" >&2; exit 2; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
example=$(dirname "$0")/../examples/rust
cp -R "$example/Cargo.toml" "$example/src" "$scratch"
cd "$scratch"

# A home of its own, since cargo prefers the subcommands in its home to those on PATH.
export CARGO_HOME=$scratch/home CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$scratch/target} CARGO_NET_OFFLINE=true
mkdir "$CARGO_HOME"
cat >"$CARGO_HOME/config.toml" <<END
[source.crates-io]
replace-with = "debian"
[source.debian]
directory = "$crates"
END

cargo --version
if [ "$1" = --lint ]; then
	cargo fmt --check
	cargo clippy --quiet -- --deny warnings
	exit
fi
cargo build --quiet --release
adapter=$CARGO_TARGET_DIR/release/adapter

"$conform" run --profile writer-v3 --report json=run.json -- "$adapter"
"$conform" report run.json --format svg --output badge.svg
grep -q 'conformant: writer-v3, suite ' badge.svg || { echo "the badge is not the green one of writer-v3" >&2; exit 1; }
"$conform" run --profile encoder --profile verifier -- "$adapter"
"$conform" fuzz --seed 1 -- "$adapter"
