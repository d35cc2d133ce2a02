# shellcheck shell=bash
# What .ci/run and check-release.sh share. Source it from the top folder.

export CI=true PYTHONDONTWRITEBYTECODE=1
# The settings of a release's build, so that no step compiles the same package again in another way.
GOFLAGS="$(go env GOFLAGS) -trimpath"
export GOFLAGS CGO_ENABLED=0

scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null || true; rm -rf "$scratch"' EXIT

heading() { printf '\n== %s (at %d s)\n' "$*" "$SECONDS"; }

# install_missing PROGRAM:PACKAGE... installs each Debian package whose program is not on PATH.
# A bare PACKAGE is installed whatever is on PATH.
install_missing() {
	local wanted missing=()
	for wanted; do
		case $wanted in
		*:*) command -v "${wanted%:*}" >/dev/null ;;
		*) [ "$(dpkg-query -W -f '${db:Status-Status}' "$wanted" 2>/dev/null)" = installed ] ;;
		esac || missing+=("${wanted#*:}")
	done
	[ ${#missing[@]} -gt 0 ] || return 0
	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
	[ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
	"${apt[@]}" update
	"${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Debian's own Rust, and the crates that the Rust example uses.
# shellcheck disable=SC2034
rust_packages=(build-essential cargo rustc rust-clippy rustfmt librust-serde-dev librust-serde-derive-dev
	librust-serde-json-dev librust-sha2-dev librust-unicode-normalization-dev)

# conformant COMMAND... fails unless the run had every claim, no filter and no skipped case.
conformant() {
	if ! "$@" >"$scratch/report" || ! grep '^conformant: ' "$scratch/report"; then
		cat "$scratch/report"
		return 1
	fi
}
