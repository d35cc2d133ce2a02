// Package docs embeds the two pages that are the contract, for exports of the suite.
package docs

import "embed"

// FS holds format.md and protocol.md.
//
//go:embed format.md protocol.md
var FS embed.FS
