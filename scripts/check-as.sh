#!/usr/bin/env bash
# Puts conform's own diff, encode, verify and compare through "conform run --as",
# and requires that each earns its profiles.
#
# usage: scripts/check-as.sh CONFORM
# shellcheck disable=SC1083 # the braces are conform's placeholders
set -euo pipefail

[ $# = 1 ] || { echo "usage: $0 CONFORM" >&2; exit 2; }
conform=$1

# Suite 1, since a process for each of the generated probes takes minutes. SUITE=2 asks them too.
earns() { "$conform" run --suite "${SUITE:-1}" --jobs 2 --timeout 1m --profile "$@"; }

# Not untyped: a graph file may leave out members that a request must have.
graphs=v1,v2,v3,v4,float,bigint
earns writer-v1,writer-v2,writer-v3,writer-v4 --as diff --claim $graphs -- \
	"$conform" diff {declared} {observed} --window {window} --algorithm {algorithm}
earns graph-v1,graph-v2,graph-v3,graph-v4 --as encode_graph --claim $graphs -- \
	"$conform" encode --graph {graph} --algorithm {algorithm}
earns encoder --as encode_value --claim float,bigint,untyped -- "$conform" encode -
earns verifier --as verify --claim v4,strict_verify,bigint,bytes -- "$conform" verify {record} --hash {hash}
for engine in ordered unordered; do
	earns "comparer-$engine" --as compare --claim "$engine,strict_compare" -- \
		"$conform" compare --exact --arrays "$engine" {baseline} {candidate}
done
