// Package suite is the first of the kit's three jobs: testing an implementation.
// This package says what a case is, and reads and judges the plainest kind, the vector.
//
// A case flows one way through the packages below it:
//
//	corpus → runner → target → verdict → diagnose → result → report
//
// The corpus gathers the vectors and the scenarios (Gherkin files, which package
// scenario loads). The runner puts each case to a target, which is a process or
// an HTTP endpoint that speaks the protocol, and skips a case that needs more than
// the target claims (package needs). The case judges the answers itself. Diagnose
// then names the few bugs behind many failures, and never changes a verdict.
// The result is the record of the run, and every report is rendered from it.
//
// Beside that flow, adapter is the reference as a target, and fuzz sets a target
// against the reference on random requests.
package suite
