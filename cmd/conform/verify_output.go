package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/archive"
	"github.com/conform/conform/internal/records/audit"
)

// This file keeps a report from replacing, or becoming, a part of what it is about.

// checkOutput refuses a name under which the report would be taken for evidence or a record.
func (v *verifyFlags) checkOutput() error {
	if files.IsStdout(v.output) {
		v.host.output, _ = os.Stdout.Stat()
		return nil
	}
	v.host.output, _ = os.Stat(v.output)
	if archive.IsCompanion(v.output) || archive.IsTelling(v.output) && v.outputInFolder() {
		return v.refuseOutput("under that name it would be taken for one of the inputs")
	}
	if stdin, err := os.Stdin.Stat(); err == nil && stdin.Mode().IsRegular() && os.SameFile(stdin, v.host.output) {
		return v.refuseOutput("it is one of the inputs, on stdin")
	}
	return nil
}

// checkReplaced lets the report replace no file of the delivery but an earlier report.
func (v *verifyFlags) checkReplaced(a *audit.Audit) error {
	old := v.host.output
	if files.IsStdout(v.output) || old == nil || !old.Mode().IsRegular() || isReport(v.output) {
		return nil
	}
	// A path may lead into a container, which is then an input too.
	leadsThrough := func(path string) bool {
		info, err := os.Stat(path)
		for ; err != nil && path != filepath.Dir(path); info, err = os.Stat(path) {
			path = filepath.Dir(path)
		}
		return err == nil && os.SameFile(info, old)
	}
	isInput := v.outputInFolder() || slices.ContainsFunc(append(v.Files(), v.Paths...), leadsThrough)
	for path := range a.Inputs() {
		if isInput = isInput || leadsThrough(path); isInput {
			break
		}
	}
	if isInput {
		return v.refuseOutput("it is one of the inputs or lies among them, and is not an earlier report")
	}
	return nil
}

// reportMark is in the start or the end of every report of an audit or a history.
var reportMark = regexp.MustCompile(`\A(\{"format":1,"(path|verdict|findings|excluded)"|path,line,ok,|type,)|(name="|kicker">)(conform verify|conform history|Diff record)|(?m:^(PASSED|FAILED|INCOMPLETE)[A-Z, ]*: )`)

// isReport counts an empty file as a report: it is the JSON of an audit that found no record.
func isReport(path string) bool {
	in, err := files.Open(path, files.DefaultMaxBytes)
	if err != nil {
		return false
	}
	defer in.Close()
	const enough = 32 << 10 // to get past a page's styles
	tail := make([]byte, min(in.Size(), 1<<10))
	in.ReadAt(tail, in.Size()-int64(len(tail)))
	return in.Size() == 0 || reportMark.Match(append(in.Head(enough), tail...))
}

func (v *verifyFlags) outputInFolder() bool {
	const slash = string(filepath.Separator)
	link, target := v.host.RealPath(filepath.Dir(v.output))+slash, v.host.RealPath(v.output)
	return slices.ContainsFunc(v.Paths, func(path string) bool {
		folder := strings.TrimSuffix(v.host.RealPath(path), slash) + slash
		return strings.HasPrefix(link, folder) || strings.HasPrefix(target, folder)
	})
}

func (v *verifyFlags) refuseOutput(why string) error {
	return hinted{fmt.Errorf("cannot write %s: %s", v.output, why), "give the report a name of its own, outside the delivery"}
}
