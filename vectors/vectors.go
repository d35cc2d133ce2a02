// Package vectors embeds the corpus: files of requests and their right answers,
// the JSON Schema of those files, and the lock files. See docs/vectors.md.
package vectors

import "embed"

// FS holds the files of this folder.
//
//go:embed *.json *.lock
var FS embed.FS
