package target

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
)

func request(t *testing.T, text string) protocol.Request {
	t.Helper()
	v, err := jsontree.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v.(jsontree.Object)
}

func skipOf(err error) suite.Skip {
	skip, _ := errors.AsType[suite.Skip](err)
	return skip
}

// stating returns a client of the reference, whose answer to describe has these members too.
func stating(t *testing.T, members string) *Client {
	return dial(t, Func("limited", func(request []byte) []byte {
		if strings.Contains(string(request), `"describe"`) {
			return []byte(`{"id":1,"name":"n","version":"0","ops":[],"features":[],"schema_versions":[],` + members + `}`)
		}
		return adapter.Answer(request)
	}))
}

func TestSizeLimitCountsTheWholeMessage(t *testing.T) {
	const empty = `{"id":2,"op":"encode_value","value":{"k":""}}`
	c := stating(t, `"max_request_bytes":100`)
	if _, err := c.Ask(t.Context(), encode(strings.Repeat("x", 100-len(empty)))); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	_, err := c.Ask(t.Context(), encode(strings.Repeat("x", 101-len(empty))))
	if !strings.Contains(string(skipOf(err)), "max_request_bytes of 100") || !errors.Is(err, ErrTooLarge) || errors.Is(err, ErrStatus413) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestUnclaimedDigestIsSkipped(t *testing.T) {
	const graph = `{"op":"encode_graph","schema_version":3,"graph":{}`
	c := stating(t, `"algorithms":["sha384"]`)
	for text, want := range map[string]suite.Skip{
		graph + `,"algorithm":"sha384"}`:                       "",
		graph + `,"algorithm":"sha512"}`:                       "not claimed: sha512",
		graph + `,"algorithm":"md5"}`:                          "",
		graph + `}`:                                            "not claimed: sha256",
		`{"op":"encode_value","value":{"algorithm":"sha512"}}`: "",
		`{"op":"verify","hash":"","bytes":"{\"schema_version\":3,\"algorithm\":\"sha384\"}"}`: "",
		`{"op":"verify","hash":"","bytes":"{\"schema_version\":3,\"algorithm\":\"sha512\"}"}`: "not claimed: sha512",
		`{"op":"verify","hash":"","bytes":"{\"schema_version\":2}"}`:                          "not claimed: sha256",
		`{"op":"verify","hash":"","bytes":"{\"schema_version\":2,\"algorithm\":\"sha512\"}"}`: "", // A3 refuses it unhashed
	} {
		if _, err := c.Ask(t.Context(), request(t, text)); skipOf(err) != want || want == "" && err != nil {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// The server hangs up with most of the body unread, which breaks the client's pipe.
func TestStatus413BeforeTheBodyIsSent(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			if r, err := http.ReadRequest(bufio.NewReader(conn)); err == nil && r.ContentLength > 1000 {
				io.WriteString(conn, "HTTP/1.0 413 Too Large\r\nContent-Length: 0\r\n\r\n")
			} else if err == nil {
				body, _ := io.ReadAll(r.Body)
				io.WriteString(conn, "HTTP/1.0 200 OK\r\n\r\n"+string(adapter.Answer(body)))
			}
			conn.Close()
		}
	}()
	service, _ := HTTP("http://"+listener.Addr().String(), nil)
	c, large := dial(t, service), encode(strings.Repeat("x", 1<<20))
	for range 30 {
		if _, err := c.Ask(t.Context(), large); !errors.Is(err, ErrStatus413) || !errors.Is(err, ErrTooLarge) || skipOf(err) == "" {
			t.Fatalf("got %v", err)
		}
	}
}
