package target

import (
	"errors"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/conform/conform/internal/dev/testenv"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
)

const (
	emptyGraph = `{"schema_version":3,"nodes":[],"edges":[]}`
	anyHash    = "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a" // of {}
)

// script returns a client of a shell script, whose arguments are the operation's required placeholders.
func script(t *testing.T, p Program, text string, more ...string) *Client {
	t.Helper()
	required, _ := placeholders(protocol.OpNamed(p.Op))
	p.Command = slices.Concat([]string{testenv.Program(t, "sh"), "-c", text, "sh"}, required, more)
	p.RefusalExit = max(p.RefusalExit, DefaultRefusalExit)
	target, err := AsIs(p)
	if err != nil {
		t.Fatal(err)
	}
	return dial(t, target)
}

func diffOf(declared, rest string) string {
	return `{"op":"diff","schema_version":3,"declared":` + declared + `,"observed":` + emptyGraph + `,` + rest + `}`
}

func TestProgramIsDescribed(t *testing.T) {
	for _, test := range []struct{ op, claims, command, want string }{
		{"diff", "", "x {declared} {observed} {window}", "diff v3 sha256"},
		{"diff", "v1 float v2", "x -F a=@{declared} {observed},{window} --with={algorithm}", "diff v1 v2 float sha256 sha384 sha512"},
		{"encode_graph", "sha512 sha256", "x {algorithm}", "encode_graph v3 sha256 sha512"},
		{"encode_value", "", "curl -w %{http_code}", "encode_value sha256 sha384 sha512"},
		{"verify", "bytes sha256", "x {record} {hash}", "verify v3 bytes sha256"},
		{"compare", "", "x {baseline} {candidate}", "compare unordered sha256 sha384 sha512"},
		{"compare", "ordered", "x {baseline} {candidate}", "compare ordered sha256 sha384 sha512"},

		{"describe", "", "x", "--as takes one of encode_value, encode_graph, diff, verify, compare"},
		{"diff", "", "x {declared}", "--as diff needs {observed} {window} among the command's arguments"},
		{"verify", "", "{record} {hash}", "--as verify needs {record} among the command's arguments"},
		{"encode_value", "", "x --in={graph}", "--as encode_value has no placeholder {graph}; it has {value}"},
		{"encode_value", "bigints", "x", `--claim: "bigints" is no version, feature or digest; did you mean bigint?`},
		{"encode_value", "diff", "x", `--claim: "diff" is no version, feature or digest`},
		{"encode_value", "bytes", "x", "--claim bytes: a JSON file cannot hold such values; that takes an adapter"},
		{"encode_value", "refusal_codes", "x", "--claim refusal_codes: an exit status carries no code; that takes an adapter"},
		{"encode_graph", "sha384", "x", "--claim sha384 needs {algorithm} among the command's arguments"},
		{"compare", "ordered unordered", "x {baseline} {candidate}", "--claim: the program is not told which engine to use, so test ordered and unordered in a run each"},
	} {
		target, err := AsIs(Program{Op: test.op, Claims: strings.Fields(test.claims), Command: strings.Fields(test.command), RefusalExit: 1})
		if err != nil && err.Error() != test.want || err == nil && strings.Join(target.program.claims.Names(), " ") != test.want {
			t.Errorf("%+v: got %+v and %v", test, target, err)
		}
	}
}

func TestProgramGetsPlainInput(t *testing.T) {
	const value = `{"op":"encode_value","value":{"\u00e9":[{"$int":"-18446744073709551617"},{"$float":"1"},{"$float":"1e2"}],"b":{"$int":"1","x":1}}}`
	const plain = `{"é":[-18446744073709551617,1.0,1e2],"b":{"$int":"1","x":1}}` + "\n"
	for _, test := range []struct{ op, script, more, request, want string }{
		{"encode_value", `cat`, "", value, plain},
		{"encode_value", `cat - "${1#--in=@}"`, "--in=@{value}", value, plain},
		{"encode_graph", `echo "$1"; cat`, "{algorithm}", `{"op":"encode_graph","schema_version":3,"graph":[]}`, "sha256\n[]\n"},
		{"diff", `cat - "$1" "$2" "$3"; echo "$4"`, "{algorithm}", diffOf("null", `"options":{"window":{"a":"{window}"}},"algorithm":"md5"`),
			"null\n" + emptyGraph + "\n" + `{"a":"{window}"}` + "\nmd5\n"},
	} {
		got, err := script(t, Program{Op: test.op}, test.script, strings.Fields(test.more)...).Ask(t.Context(), request(t, test.request))
		if got.Bytes != test.want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", test.script, got.Bytes, err, test.want)
		}
	}
}

func TestProgramIsNotAskedWhatItCannotBe(t *testing.T) {
	const window = `"options":{"window":{}}`
	for text, want := range map[string]suite.Skip{
		`{"op":"encode_value","value":{"a":[{"$atom":"x"}]}}`:                    skipTag,
		`{"op":"encode_value","value":{},"extra":1}`:                             skipUnknown,
		diffOf(`{"algorithm":"sha256"}`, window):                                 skipUnknown,
		diffOf(`{"nodes":[{"id":"a","x":1}]}`, window):                           skipUnknown,
		diffOf(`{"edges":[{"weight":1},{"x":1}]}`, window):                       skipUnknown,
		diffOf(emptyGraph, `"options":{}`):                                       skipOptions,
		diffOf(emptyGraph, `"options":null`):                                     skipOptions,
		diffOf(emptyGraph, `"options":{"window":{},"x":1}`):                      skipOptions,
		diffOf(emptyGraph, window+`,"algorithm":"sha384"`):                       skipDigest,
		`{"op":"encode_graph","graph":{},"algorithm":"$(x)"}`:                    skipAlgorithm,
		`{"op":"encode_graph","graph":{},"algorithm":"--help"}`:                  skipAlgorithm,
		`{"op":"verify","bytes":"{}","hash":"` + anyHash[1:] + `"}`:              skipHash,
		`{"op":"verify","bytes":"{}","hash":"` + strings.ToUpper(anyHash) + `"}`: skipHash,
		`{"op":"compare","baseline":"1","candidate":"1","ignore":["$"]}`:         skipIgnore,
	} {
		r := request(t, text)
		more := map[string][]string{protocol.EncodeGraph: {"{algorithm}"}}[r.Text("op")]
		if _, err := script(t, Program{Op: r.Text("op")}, "exit 9", more...).Ask(t.Context(), r); err != want {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestRefusalKeepsItsReason(t *testing.T) {
	got, err := script(t, Program{Op: protocol.EncodeValue}, `echo "$1: no" >&2; exit 1`, "{value}").Ask(t.Context(), encode("v"))
	if err != nil || !reflect.DeepEqual(got.Refusal, &protocol.Refusal{Text: "value.json: no"}) {
		t.Errorf("got %+v and %v", got.Refusal, err)
	}
}

func TestProgramThatHangsLeavesNothing(t *testing.T) {
	for _, text := range []string{`echo "$1" >&2; sleep 60`, `exec >&-; echo "$1" >&2; sleep 60`} {
		temp := t.TempDir()
		t.Setenv("TMPDIR", temp)
		c := script(t, Program{Op: protocol.EncodeValue}, text, "{value}")
		c.timeout = time.Second
		_, err := c.Ask(t.Context(), encode("v"))
		left, _ := os.ReadDir(temp)
		if failure, _ := errors.AsType[*Error](err); !errors.Is(err, ErrTimeout) || failure.Stderr != "value.json" || len(left) > 0 {
			t.Errorf("%s: got %#v, and %v is left", text, err, left)
		}
	}
}

func TestOneFinalLineEndIsTrimmed(t *testing.T) {
	for printed, want := range map[string]string{`{}`: "{}", `{}\n`: "{}", `{}\r\n`: "{}", `{}\n\n`: "{}\n", `{}\r`: "{}\r", `\n{} \n`: "\n{} "} {
		got, err := script(t, Program{Op: protocol.EncodeValue, TrimNewline: true}, "printf '"+printed+"'").Ask(t.Context(), encode("v"))
		if got.Bytes != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", printed, got.Bytes, err, want)
		}
	}
}

// What a program cannot tell must neither fail a right answer nor save a wrong one.
func TestOnlyWhatTheProgramSaidIsJudged(t *testing.T) {
	const (
		envelope = `{"schema_version":3,"algorithm":"sha512","nodes":[],"edges":[]}`
		encoded  = `{"op":"encode_graph","schema_version":3,"algorithm":"sha512","graph":` + emptyGraph + `}`
		valid    = `{"op":"verify","bytes":"{\"schema_version\":2,\"nodes\":[],\"edges\":[]}","hash":"4acfb7888d9d4992bc5f2f5cff21428d4f388f0f1c7780756942b5539a716ad2"}`
		invalid  = `{"op":"verify","bytes":"{}","hash":"` + anyHash + `"}`
		same     = `{"op":"compare","baseline":"[1,2]","candidate":"[2,1]","arrays":"unordered","ignore":[]}`
		other    = `{"op":"compare","baseline":"[1]","candidate":"[2]","arrays":"unordered","ignore":[]}`
	)
	for _, test := range []struct {
		request, script string
		want            suite.Fault
	}{
		{encoded, "printf '" + envelope + "'", suite.NoFault},
		{encoded, "echo '" + envelope + "'", suite.WrongBytes},
		{encoded, "exit 0", suite.WrongBytes},
		{valid, "exit 0", suite.NoFault},
		{valid, "exit 1", suite.Refused},
		{invalid, `test "$(cat "$1") $2" != '{} ` + anyHash + `'`, suite.NoFault},
		{invalid, "exit 0", suite.Accepted},
		{same, `test "$(cat "$1" "$2")" = '[1,2][2,1]'`, suite.NoFault},
		{same, "exit 1", suite.WrongPaths},
		{other, "exit 1", suite.NoFault},
		{other, "exit 0", suite.WrongPaths},
	} {
		r := request(t, test.request)
		more := map[string][]string{protocol.EncodeGraph: {"{algorithm}"}}[r.Text("op")]
		c := script(t, Program{Op: r.Text("op")}, test.script, more...)
		want, _ := adapter.Solve(r)
		if got, err := c.Ask(t.Context(), r); err != nil || suite.Judge(want, got, c.Claims().Abilities) != test.want {
			t.Errorf("%s for %s: got %+v and %v, want %q", test.script, test.request, got, err, test.want)
		}
	}
}

func TestGraphOfAnotherVersion(t *testing.T) {
	const v2 = `{"schema_version":2,"nodes":[],"edges":[]}`
	r := request(t, `{"op":"encode_graph","schema_version":3,"graph":`+v2+`}`)
	ask := func(text string) (protocol.Answer, error) {
		return script(t, Program{Op: protocol.EncodeGraph}, text).Ask(t.Context(), r)
	}
	if _, err := ask("printf '" + v2 + "'"); err != skipVersion {
		t.Errorf("written in its own version: got %v", err)
	}
	if got, err := ask("printf '" + emptyGraph + "'"); err != nil || got.Bytes != emptyGraph {
		t.Errorf("passed off as version 3: got %+v and %v", got, err)
	}
}

func TestFlagsSelectTheSameProgram(t *testing.T) {
	target, err := AsIs(Program{Op: protocol.EncodeValue, Command: []string{"bin/enc"}, Claims: []string{"float"}, RefusalExit: 3, TrimNewline: true})
	want := strings.Fields("--as encode_value --claim float --refusal-exit 3 --trim-newline -- bin/enc")
	if err != nil || !reflect.DeepEqual(target.Args, want) {
		t.Errorf("got %+v and %v", target, err)
	}
}
