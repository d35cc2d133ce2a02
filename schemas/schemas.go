// Package schemas embeds the JSON Schemas of the run report, the adapter protocol,
// the working paper of a history and the keyring. That of vector files is in package vectors.
package schemas

import "embed"

// FS holds them, each as NAME.schema.json: report, protocol, history and keyring.
//
//go:embed *.schema.json
var FS embed.FS
