// Package features holds the suite's scenarios, as Gherkin files that can be
// read as the specification. docs/scenarios.md explains their tags and steps.
package features

import "embed"

// FS holds the .feature files, at its root.
//
//go:embed *.feature
var FS embed.FS
