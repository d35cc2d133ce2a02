#!/bin/sh
# Makes the keys and signatures in this folder, with OpenSSL 3.5 or later.
# The private keys are thrown away, so each run gives new ones.
set -eu
cd "$(dirname "$0")"
private=$(mktemp)
trap 'rm -f "$private"' EXIT

printf %s '{"schema_version":3,"algorithm":"sha256","nodes":[],"edges":[]}' >record.json

# sign OUTPUT [OPTION...]
sign() {
	output=$1
	shift
	openssl pkeyutl -sign -rawin -inkey "$private" -in record.json -out "$output" "$@"
}

# newkey ALGORITHM NAME
newkey() {
	openssl genpkey -algorithm "$1" -out "$private"
	openssl pkey -in "$private" -pubout -out "$2.pem"
	openssl pkey -in "$private" -pubout -outform DER | openssl dgst -sha256 -r | cut -d' ' -f1 >"$2.fingerprint"
	sign "$2.sig"
}

newkey Ed25519 ed25519
sign ed25519.context.sig -pkeyopt instance:Ed25519ctx -pkeyopt context-string:x

newkey ML-DSA-87 ml-dsa-87
sign ml-dsa-87.context.sig -pkeyopt context-string:x

openssl genpkey -algorithm X25519 | openssl pkey -pubout -out x25519.pem
