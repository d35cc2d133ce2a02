#!/usr/bin/env bash
# Checks that Ajv, the usual validator in JavaScript, takes every schema in its
# strict mode, and that it then accepts a report and the vectors. Needs npm.
#
# usage: scripts/check-schemas.sh CONFORM
set -euo pipefail
[ $# = 1 ] || { echo "usage: $0 CONFORM" >&2; exit 2; }
conform=$(realpath "$(command -v "$1")")
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
npm install --prefix "$scratch" --silent --no-audit --no-fund --ignore-scripts ajv@8.20.0
"$conform" run --profile encoder --format json -- "$conform" serve >"$scratch/report.json"

NODE_PATH=$scratch/node_modules node - "$scratch/report.json" vectors/*.json <<'JS'
const Ajv = require("ajv/dist/2020");
const read = (path) => JSON.parse(require("node:fs").readFileSync(path, "utf8"));
const [report, ...vectors] = process.argv.slice(2);

function check(path, documents) {
  const schema = read(path);
  const ajv = new Ajv({ strict: true }).addSchema(schema, "root");
  // Ajv looks only at what it compiles, and users also refer to single definitions.
  for (const name of Object.keys(schema.$defs ?? {})) ajv.getSchema(`root#/$defs/${name}`);
  for (const document of documents) {
    if (!ajv.validate("root", document)) throw new Error(`${path}: ${ajv.errorsText()}`);
  }
}
const samples = {
  "report.schema.json": [read(report)],
  "protocol.schema.json": [{ id: 1, op: "describe", protocol: 1 }],
};
for (const name of require("node:fs").readdirSync("schemas")) {
  if (name.endsWith(".schema.json")) check(`schemas/${name}`, samples[name] ?? []);
}
check("vectors/vectors.schema.json", vectors.filter((path) => !path.endsWith(".schema.json")).map(read));
JS
