package audit

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/ed25519"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/conform/conform/internal/dev/recordtest"
)

// numbered returns a valid version 2 record that differs for each n.
func numbered(n int) string {
	return fmt.Sprintf(`{"classes":{"changed_sign":[],"declared_and_observed":[],"declared_never_observed":[],`+
		`"observed_but_undeclared":[{"from":"a","kind":"invoke","to":"b"}]},"coverage":{"declared_and_observed":0,`+
		`"declared_edges":0,"declared_endpoint_covered":0,"declared_nodes":0,"declared_sign_only":0,"nodes_in_both":0,`+
		`"observed_edges":1,"observed_endpoint_declared":0,"observed_nodes":2,"observed_sign_only":0},"schema_version":2,"window":{"n":%d}}`, n)
}

var (
	r1, r2, r3 = numbered(1), numbered(2), numbered(3)
	r512       = `{"algorithm":"sha512",` + strings.Replace(r1[1:], `"schema_version":2`, `"schema_version":3`, 1)
	envelope   = `{"schema_version":3,"algorithm":"sha256","nodes":[],"edges":[]}`

	private = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public  = fmt.Sprintf("%x", private.Public())
)

func sum(s string) string     { return fmt.Sprintf("%x", sha256.Sum256([]byte(s))) }
func sha1Sum(s string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(s))) }
func sum512(s string) string  { return fmt.Sprintf("%x", sha512.Sum512([]byte(s))) }
func rawSig(s string) string  { return string(ed25519.Sign(private, []byte(s))) }
func sig(s string) string     { return base64.StdEncoding.EncodeToString([]byte(rawSig(s))) }

func lines(each ...string) string { return strings.Join(each, "\n") + "\n" }
func crlf(s string) string        { return strings.ReplaceAll(s, "\n", "\r\n") }

func utf16(s string) string {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
	return wide
}

func zip(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	w.Write([]byte(s))
	w.Close()
	return b.String()
}

type fileSet map[string]string

// enter writes the files in a new folder, and makes that the current one.
func (f fileSet) enter(t *testing.T) {
	t.Chdir(t.TempDir())
	f.write(t)
}

func (f fileSet) write(t *testing.T) {
	for name, content := range f {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

// verify audits the current folder, unless o names paths.
func verify(t *testing.T, o Options) (results []*Result, s *Summary, err error) {
	if o.Paths == nil {
		o.Paths = []string{"."}
	}
	if o.FS == nil {
		o.FS = recordtest.Host{}
	}
	o.Jobs, o.MaxBytes = cmp.Or(o.Jobs, 3), cmp.Or(o.MaxBytes, 1<<30)
	a, err := New(o)
	if err != nil {
		return nil, nil, err
	}
	defer a.Close()
	s, err = a.Run(t.Context(), func(r *Result) error {
		results = append(results, r)
		return nil
	})
	return results, s, err
}

// A scenario is an archive and the verdicts on it, each as "NAME CODE" or, to
// pin a part of the message, "NAME CODE: words".
type scenario struct {
	why string
	fileSet
	Options
	want []string
}

func check(t *testing.T, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.why, func(t *testing.T) {
			s.enter(t)
			results, _, err := verify(t, s.Options)
			if err != nil {
				t.Fatal(err)
			}
			compare(t, results, s.want)
		})
	}
}

func compare(t *testing.T, results []*Result, want []string) {
	t.Helper()
	var got []string
	same := len(results) == len(want)
	for i, r := range results {
		verdict, message := filepath.ToSlash(r.Name())+" "+cmp.Or(r.Code, "ok"), strings.Join(append([]string{r.Message + " " + r.Hint}, r.Differences...), "\n")
		if got = append(got, verdict+": "+message); same {
			wantVerdict, words, _ := strings.Cut(want[i], ": ")
			same = verdict == wantVerdict && strings.Contains(message, words)
		}
	}
	if !same {
		t.Errorf("got:\n%swant:\n%s", lines(got...), lines(want...))
	}
}

func are(each ...string) []string { return each }
