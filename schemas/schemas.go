// Package schemas embeds the JSON Schemas of the run report and of the adapter
// protocol. The schema of vector files is in package vectors.
package schemas

import "embed"

// FS holds report.schema.json and protocol.schema.json.
//
//go:embed *.schema.json
var FS embed.FS
