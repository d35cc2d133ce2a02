// Package replay is the third of the kit's jobs: it compares recorded response
// bodies with replayed ones, for "conform compare". Data flows one way:
//
//	pairs → masks → comparison → summary → report
//
// A [Pair] is two bodies that have not been read yet. They come from two files
// (pair.go), two folders (folders.go) or files of lines (lines.go), and are read
// as people save them (body.go).
//
// A [Comparison] sets the noise aside (mask.go, ignore.go) and hands each pair to
// reference/bodydiff, where all the rules are (compare.go). It adds notes on
// what the user may not have meant (notes.go).
//
// One pair is reported in full (one.go). Many are compared in parallel (many.go),
// and each leaves only a small outcome, so memory does not grow with their
// number. A [Summary] groups their differences by path and suggests masks
// (summary.go). memory.go shares out the memory, and text.go, json.go and
// junit.go write the reports.
package replay
