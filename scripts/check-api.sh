#!/usr/bin/env bash
# Fails if the exported Go API has changed in a way that could break a program
# written against a release. It needs the repository's history.
set -euo pipefail
cd "$(dirname "$0")/.."

releases=(e5e4175 86d2015)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
module=$(go list -m)
apidiff=$(go tool -n apidiff)

for release in "${releases[@]}"; do
	mkdir "$scratch/$release"
	git archive "$release" | tar -x -C "$scratch/$release"
	(cd "$scratch/$release" && "$apidiff" -m -w ../released.api "$module")
	# apidiff exits 0 whatever it finds, and lists the internal packages on stderr.
	broken=$("$apidiff" -m -incompatible "$scratch/released.api" "$module" 2>"$scratch/log") || { cat "$scratch/log"; exit 1; }
	[ -z "$broken" ] || { printf 'The API of release %s is broken:\n%s\n' "$release" "$broken"; exit 1; }
	echo "the API of release $release is kept"
done
