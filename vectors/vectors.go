// Package vectors embeds the corpus: files of requests and their right answers,
// the JSON Schema of those files, and the lock file. See docs/vectors.md.
package vectors

import "embed"

// FS holds the files of this folder.
//
//go:embed *.json suite.lock
var FS embed.FS
