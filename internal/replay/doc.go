// Package replay is the third of the kit's jobs: it compares recorded responses
// with replayed ones, for "conform compare". Data flows one way:
//
//	sources → pairs → masks → comparison → summary → report
//
// A [Replay] is a source of pairs, each of which is yet to be read: two files
// (pair.go), folders (folders.go), files of lines (lines.go) or HAR files (har.go,
// entry.go, request.go). Files are read as people save them (body.go).
//
// Masks come from the user (mask.go, ignore.go), or from a control, which is a
// second recording of the baseline. learn.go finds the noise of one pair, with
// keys.go and moved.go. study.go counts it over many, and noise.go decides which
// of it holds for other pairs too.
//
// A [Comparison] hands each pair to reference/bodydiff, where all the rules are
// (compare.go), and tells it which strings are streams or URLs (strings.go). It
// adds notes on what the user may not have meant (notes.go).
//
// Pairs are compared in parallel (parallel.go, memory.go), and each leaves only a
// small outcome, so memory does not grow with their number. A [Summary] groups
// their differences by path, and suggests masks (suggest.go). report.go has the
// table of formats, which text.go, json.go and junit.go write.
package replay
