// Package release names this build of the kit.
package release

// Version is the tool's version, as reports and `conform version` state it.
const Version = "0.3.0"
