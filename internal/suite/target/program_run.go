package target

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

func (p *Program) ask(ctx context.Context, request protocol.Request, timeout time.Duration) (protocol.Answer, error) {
	in, err := p.inputOf(request)
	if err != nil {
		return protocol.Answer{}, err
	}
	in.timeout = timeout
	out, err := p.run(ctx, in)
	if err == nil {
		err = p.checkExit(ctx, in, out)
	}
	if err != nil {
		return protocol.Answer{}, &Error{Message: err.Error(), Stderr: out.stderr, kind: err}
	}
	return p.answer(request, out)
}

// run gives the program a folder of its own, so that nothing is left of an earlier case.
func (p *Program) run(ctx context.Context, in input) (outcome, error) {
	dir, err := os.MkdirTemp("", "conform-")
	if err != nil {
		return outcome{}, cannotWrite(err)
	}
	defer os.RemoveAll(dir)
	var stdin []byte
	var replacements []string
	for name, word := range in.words {
		replacements = append(replacements, "{"+name+"}", word)
	}
	for name, content := range in.files {
		if !p.takes("{" + name + "}") {
			stdin = content // only the input of an encoder can lack its placeholder
			continue
		}
		path := filepath.Join(dir, name+".json")
		replacements = append(replacements, "{"+name+"}", path)
		if in.unreadable {
			continue
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return outcome{}, cannotWrite(err)
		}
	}
	argv, replacer := slices.Clone(p.Command), strings.NewReplacer(replacements...)
	for i := 1; i < len(argv); i++ {
		argv[i] = replacer.Replace(argv[i])
	}
	ctx, cancel := context.WithTimeout(ctx, in.timeout)
	defer cancel()
	out, err := runToEnd(ctx, argv, stdin, in.unreadable && stdin != nil)
	if errors.Is(err, context.DeadlineExceeded) {
		err = &Error{Message: fmt.Sprintf("the program did not exit within %v (--timeout)", in.timeout), kind: ErrTimeout}
	}
	// The folder's random name would make one failure read differently in each run.
	out.stderr = strings.ReplaceAll(out.stderr, dir+string(filepath.Separator), "")
	return out, err
}

func cannotWrite(err error) error {
	return &Error{Message: "the program's input cannot be written: " + err.Error(), kind: ErrLost}
}

// answer puts an outcome in the protocol's terms. What a program cannot tell is
// filled in so that it is right exactly when all that the program did tell is.
func (p *Program) answer(request protocol.Request, out outcome) (protocol.Answer, error) {
	yes := out.state.Success()
	switch {
	case p.op.Gives("differences"):
		return comparison(request, yes), nil
	case !yes:
		return protocol.Answer{Refusal: &protocol.Refusal{Text: cmp.Or(out.stderr, out.state.String())}}, nil
	case p.op.Gives("kind"):
		info := heldInfo(request)
		return protocol.Answer{Kind: string(info.Kind), SchemaVersion: info.Version, Algorithm: info.Algorithm}, nil
	}
	written := protocol.Answer{Bytes: out.stdout}
	if line, ends := strings.CutSuffix(out.stdout, "\n"); ends && p.TrimNewline {
		written.Bytes = strings.TrimSuffix(line, "\r")
	}
	if digest := versions.NewHash(digestOf(request)); digest != nil {
		io.WriteString(digest, written.Bytes)
		written.Hash = hex.EncodeToString(digest.Sum(nil))
	}
	if isRightInStatedVersion(request, written.Bytes) {
		return protocol.Answer{}, skipVersion
	}
	return written, nil
}

// comparison gives a verdict its paths: the reference's if that has the same
// verdict, and otherwise the least that the verdict says.
func comparison(request protocol.Request, agree bool) protocol.Answer {
	if right, err := adapter.Solve(request); err == nil && agree == (len(right.Differences) == 0) {
		return right
	}
	if agree {
		return protocol.Answer{}
	}
	return protocol.Answer{Differences: []string{"$"}}
}

// isRightInStatedVersion reports whether the graphs are of another version than
// the request, and the bytes are the right ones for the graphs' own. An adapter
// must refuse such graphs, but a program that knows several versions need not.
func isRightInStatedVersion(request protocol.Request, written string) bool {
	graphs := protocol.OpOf(request).Members(protocol.GraphInput)
	if len(graphs) == 0 {
		return false
	}
	asked, _ := request.Int("schema_version")
	stated, _ := request.Object(graphs[0]).Int("schema_version")
	if stated == asked {
		return false
	}
	right, err := adapter.Solve(request.With("schema_version", jsontree.Int(stated)))
	return err == nil && right.Refusal == nil && right.Bytes == written
}
