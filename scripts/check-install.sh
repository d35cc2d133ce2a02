#!/bin/sh
# Checks that this machine's archive is reproducible, and that conform passes in
# an empty folder when installed from that archive and from a git clone.
# The archive is built from the working tree; the clone holds the last commit.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
platform=$(go env GOHOSTOS)/$(go env GOHOSTARCH)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 2' HUP INT TERM

check_sums() {
	if command -v sha256sum >/dev/null; then
		sha256sum -c SHA256SUMS
	else
		shasum -a 256 -c SHA256SUMS
	fi
}

# check_program PATH runs suite 1 with nothing around the program.
check_program() {
	(cd "$(mktemp -d "$work/empty.XXXXXX")" && "$1" run --suite 1 --require all) >"$work/log" || {
		cat "$work/log"
		exit 1
	}
	grep '^conformant: ' "$work/log"
}

echo "== the archive for $platform, twice"
"$root/scripts/dist.sh" "$work/first" "$platform"
mkdir "$work/another folder"
tar -C "$root" --exclude .git --exclude node_modules -cf "$work/tree.tar" .
(
	umask 077
	tar -C "$work/another folder" -xmf "$work/tree.tar"
	# With the first build's cache, nothing would be compiled again.
	TZ=Asia/Tokyo GOCACHE=$work/cache "$work/another folder/scripts/dist.sh" "$work/second" "$platform"
)
diff -r "$work/first" "$work/second"
(cd "$work/first" && check_sums)

echo "== installed from the archive"
mkdir "$work/unpacked"
tar -C "$work/unpacked" --strip-components 1 -xzf "$work"/first/*.tar.gz
check_program "$work/unpacked/conform"

echo "== installed from a clone"
git -c advice.detachedHead=false clone -q "file://$root" "$work/clone"
(cd "$work/clone" && GOBIN=$work/bin go install ./cmd/conform)
rm -rf "$work/clone"
check_program "$work/bin/conform"
