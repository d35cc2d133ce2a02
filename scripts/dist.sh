#!/bin/sh
# Builds static, reproducible archives, conform.html and their SHA256SUMS. See docs/install.md.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
dir=${1-$root/dist}
[ $# -eq 0 ] || shift
case $dir in
'' | -* | linux/a??64 | darwin/a??64 | windows/a??64 | js/wasm)
	echo "usage: $0 [DIR [OS/ARCH...]]" >&2
	exit 2
	;;
/* | [A-Za-z]:*) ;;
*) dir=$PWD/$dir ;;
esac

cd "$root"
GOOS='' GOARCH='' GOWORK=off CGO_ENABLED=0 exec go run -trimpath ./internal/dev/dist "$dir" "$@"
