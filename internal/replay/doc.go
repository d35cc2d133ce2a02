// Package replay is the third of the kit's jobs: it compares recorded response
// bodies with replayed ones, for "conform compare". Data flows one way:
//
//	pairs → masks → comparison → summary → report
//
// A pair is two bodies, read as people save them (body.go). What is known to be
// noise is set aside (ignore.go), reference/bodydiff compares the rest, and the
// result is written for a terminal (text.go) or for a program (json.go). No rule
// of comparison lives here.
package replay
