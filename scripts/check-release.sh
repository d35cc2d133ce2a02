#!/usr/bin/env bash
# What a release must pass besides .ci/run: the checks that are too slow for every change.
# It needs Go and Debian's apt, and installs the rest.
#
# usage: scripts/check-release.sh [STEP...]
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/common.sh

steps=(platforms schemas race probes http as examples rust arm64 mistakes mutation install)

check_platforms() {
	GOOS=windows go vet ./...
	GOOS=darwin go vet ./...
}

check_schemas() {
	install_missing node:nodejs npm:npm
	scripts/check-schemas.sh "$conform"
}

# The packages that run things side by side.
check_race() {
	install_missing gcc:build-essential python3:python3 node:nodejs curl:curl openssl:openssl
	CGO_ENABLED=1 go test -race -timeout 30m ./internal/files ./internal/records/{audit,history} ./internal/replay \
		./internal/suite/{adapter,generate,runner,target}
}

check_probes() {
	go test -timeout 30m ./internal/suite/generate -run '^TestProbesAreFair$' -every-probe
}

check_http() {
	local url
	mkfifo "$scratch/url"
	"$conform" serve --http :0 >"$scratch/url" &
	read -r url <"$scratch/url"
	conformant "$conform" run --require all --url "$url"
	kill $!
}

check_as() { scripts/check-as.sh "$conform"; }

# The generated cases' expectations are the reference's, and count only because both examples agree.
check_examples() {
	install_missing python3:python3 node:nodejs
	example python3 examples/python/adapter.py
	example node examples/javascript/adapter.mjs
}

example() {
	conformant "$conform" run --require all --jobs 2 --timeout 1m -- "$@"
	"$conform" fuzz --seed 1 -- "$@"
}

check_rust() {
	install_missing "${rust_packages[@]}"
	PATH=/usr/bin:$PATH scripts/check-rust.sh "$conform"
}

check_arm64() {
	install_missing qemu-aarch64:qemu-user
	local -x GOARCH=arm64
	# A run takes the generated cases' digests from the lock. Only this test builds them anew.
	go test -exec qemu-aarch64 -timeout 30m -v ./internal/suite/corpus -run '^TestLock$' | tee "$scratch/lock"
	grep -q '^--- PASS: TestLock ' "$scratch/lock"
	go test -exec qemu-aarch64 -timeout 30m ./verifier -run 'Key|Signature|Carrier'
	go build -o "$scratch/conform-arm64" ./cmd/conform
	conformant qemu-aarch64 "$scratch/conform-arm64" run --suite 1 --require all --timeout 5m
}

check_mistakes() {
	install_missing python3:python3 node:nodejs git:git
	go run ./internal/dev/mistakes
}

check_mutation() { go run ./internal/dev/mutants; }

check_install() {
	install_missing git:git
	scripts/check-install.sh
}

[ $# -gt 0 ] || set -- "${steps[@]}"
for step; do
	[[ " ${steps[*]} " = *" $step "* ]] || { echo "usage: $0 [STEP...], where the steps are: ${steps[*]}" >&2; exit 2; }
done
conform=$scratch/conform
go build -o "$conform" ./cmd/conform
for step; do
	heading "$step"
	"check_$step"
done
heading "passed: $*"
