#!/bin/sh
# Makes the keys and signatures in this folder, with OpenSSL 3.5 or later and GNU coreutils.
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

# newkey ALGORITHM NAME [OPTION...]
newkey() {
	algorithm=$1 name=$2
	shift 2
	openssl genpkey -algorithm "$algorithm" -out "$private" "$@"
	openssl pkey -in "$private" -pubout -out "$name.pem"
	openssl pkey -in "$private" -pubout -outform DER | openssl dgst -sha256 -r | cut -d' ' -f1 >"$name.fingerprint"
}

newkey Ed25519 ed25519
sign ed25519.sig
sign ed25519.context.sig -pkeyopt instance:Ed25519ctx -pkeyopt context-string:x

newkey ML-DSA-87 ml-dsa-87
sign ml-dsa-87.sig
sign ml-dsa-87.context.sig -pkeyopt context-string:x

openssl genpkey -algorithm X25519 | openssl pkey -pubout -out x25519.pem

# bytes HEX writes those bytes, and hex reads them back.
bytes() { printf %s "$1" | tr a-f A-F | basenc --base16 -d; }
hex() { basenc --base16 -w0; }
sha384() { openssl dgst -sha384 -binary | hex; }

newkey EC p384 -pkeyopt ec_paramgen_curve:P-384
sign p384.sig -digest sha384
sign p384.sha256.sig -digest sha256
# r and s, each in 96 digits.
bytes "$(openssl asn1parse -inform DER -in p384.sig | awk -F: '/INTEGER/ { printf "%96s", $NF }' | tr ' ' 0)" >p384.raw.sig
openssl req -x509 -key "$private" -subj /CN=signer -outform DER -out certificate.der

newkey EC p256 -pkeyopt ec_paramgen_curve:P-256
sign p256.sig -digest sha256
rm p256.fingerprint

# The carrier's CBOR is spelled out, so that no encoder is shared with its reader.
newkey ML-DSA-87 carrier
kid=$({ bytes a3010703383120590a20 && openssl pkey -pubin -in carrier.pem -outform DER | tail -c 2592; } | sha384)
protected=a3013831045830${kid}10782e$(printf application/vnd.example.b85.connectome.v0+cose | hex)
subject=a30082382a5830$(sha384 <record.json)0118$(printf %02x "$(wc -c <record.json)")0270$(printf application/json | hex)
body=a3001a850001010166$(printf signer | hex)02$subject
protected=58$(printf %02x $((${#protected} / 2)))$protected
body=58$(printf %02x $((${#body} / 2)))$body
bytes "846a$(printf Signature1 | hex)${protected}40$body" >carrier.sig
signature=$(openssl pkeyutl -sign -rawin -inkey "$private" -in carrier.sig | hex)
bytes "a3001affff000301${body}0284${protected}a0f6591213$signature" >carrier.sig
