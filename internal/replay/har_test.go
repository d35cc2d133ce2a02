package replay

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"strings"
	"testing"
)

// har returns a HAR file. Each entry is "METHOD URL POSTDATA → RESPONSE", of which
// the last two are members of JSON objects.
func har(entries ...string) string {
	for i, entry := range entries {
		request, response, _ := strings.Cut(entry, " → ")
		asked := append(strings.SplitN(request, " ", 3), "")
		entries[i] = fmt.Sprintf(`{"request":{"method":%q,"url":%q,"postData":{%s}},"response":{%s}}`, asked[0], asked[1], asked[2], response)
	}
	return `{"log":{"entries":[` + strings.Join(entries, ",") + "]}}"
}

func answer(text string) string { return fmt.Sprintf(`"status":200,"content":{"text":%q}`, text) }

func hars(t *testing.T, options HAROptions, baseline, candidate string) manyReport {
	t.Helper()
	put(t, "b", baseline, "c", candidate, "attached.txt", "hello")
	c := usual
	c.HAR = options
	return many(t, c, func(r *Replay) error { return r.Files([]string{"b", "c"}) })
}

func TestRequestsPair(t *testing.T) {
	const form, multipart = `"mimeType":"application/x-www-form-urlencoded",`, `"mimeType":"multipart/form-data; boundary=%s","text":"--%[1]s\r\n%s"`
	for _, c := range []struct {
		reason, baseline, candidate string
		options                     HAROptions
		pair                        bool
	}{
		{"the method counts", "GET http://h/", "POST http://h/", HAROptions{}, false},
		{"so does the host", "GET http://h/a", "GET https://i:1/a", HAROptions{}, false},
		{"unless it is ignored", "GET http://h/a", "GET https://i:1/a", HAROptions{IgnoreHost: true}, true},
		{"a query may be spelled otherwise", "GET http://h/?a=1&b=x+y#f", "GET http://h/?b=x%20y&a=1", HAROptions{}, true},
		{"but one key keeps its order", "GET http://h/?a=1&a=2", "GET http://h/?a=2&a=1", HAROptions{}, false},
		{"an encoded & splits nothing", "GET http://h/?a=1&b=2", "GET http://h/?a=1%26b=2", HAROptions{}, false},
		{"a parameter may be ignored", "GET http://h/?_=1", "GET http://h/", HAROptions{IgnoreParams: []string{"_"}}, true},
		{"in JSON too", `POST http://h/ "text":"{\"id\":1,\"a\":2}"`, `POST http://h/ "text":"{\"a\":2,\"id\":3}"`, HAROptions{IgnoreParams: []string{"id"}}, true},
		{"whose members may move", `POST http://h/ "text":"{\"a\":1,\"b\":2}"`, `POST http://h/ "text":"{\"b\":2, \"a\":1}"`, HAROptions{}, true},
		{"and whose numbers are exact", `POST http://h/ "text":"[9007199254740993]"`, `POST http://h/ "text":"[9007199254740992]"`, HAROptions{}, false},
		{"parameters stand for a missing text", `POST http://h/ ` + form + `"text":"b=2&a=x+y"`, `POST http://h/ "params":[{"name":"a","value":"x y"},{"name":"b","value":"2"}]`, HAROptions{}, true},
		{"and count", `POST http://h/ "params":[{"name":"a","value":"1"}]`, `POST http://h/ "params":[{"name":"a","value":"2"}]`, HAROptions{}, false},
		{"a boundary is new each time", "POST http://h/ " + fmt.Sprintf(multipart, "AAA", "x"), "POST http://h/ " + fmt.Sprintf(multipart, "BBB", "x"), HAROptions{}, true},
		{"what it bounds is not", "POST http://h/ " + fmt.Sprintf(multipart, "AAA", "x"), "POST http://h/ " + fmt.Sprintf(multipart, "BBB", "y"), HAROptions{}, false},
	} {
		r := hars(t, c.options, har(c.baseline+" → "+answer("1")), har(c.candidate+" → "+answer("1")))
		if c.pair && r.Summary.Agree != 1 || !c.pair && r.Summary.Differ != 2 {
			t.Errorf("%s: got %+v", c.reason, r.Pairs)
		}
	}
}

func TestRepeatsPairInOrder(t *testing.T) {
	get := func(path, text string) string { return "GET /" + path + " → " + answer(text) }
	hars(t, HAROptions{SkipURLs: []string{"ads"}},
		har(get("a", "1"), get("b", "1"), get("a", "2"), get("ads", "1"), get("b", "1")),
		har(get("c", "1"), get("b", "1"), get("a", "2"), get("a", "1")),
	).expect(t, "repeats", "GET /a differ $", "GET /b agree", "GET /a (2) differ $", "GET /b (2) differ candidate", "GET /c differ baseline")
}

func TestResponses(t *testing.T) {
	const ok, leftOut = `"status":200,`, "error b: the body was left out"
	for _, c := range []struct{ reason, baseline, candidate, want string }{
		{"the status counts", answer("1"), `"status":500,"content":{"text":"1"}`, "differ @.status"},
		{"so does the media type", ok + `"content":{"mimeType":"text/html","text":"1"}`, ok + `"content":{"mimeType":"text/plain","text":"1"}`, "differ @.type"},
		{"but not its spelling", ok + `"content":{"mimeType":"Text/HTML; charset=utf-8","text":"1"}`, ok + `"headers":[{"name":"content-type","value":"text/html"}],"content":{"text":"1"}`, "agree"},
		{"only a header that is asked for", `"headers":[{"name":"etag","value":"1"},{"name":"Date","value":"1"}],` + answer("1"), `"headers":[{"name":"ETAG","value":"2"}],` + answer("1"), "differ @.headers.etag"},
		{"base64 is the same body", answer("hello"), ok + `"content":{"text":"aGVsbG8=","encoding":"base64"}`, "agree"},
		{"so is an attached file", answer("hello"), ok + `"content":{"_file":"attached.txt"}`, "agree"},
		{"which must lie beside the HAR file", ok + `"content":{"_file":"../attached.txt"}`, "", "error b: its attached file"},
		{"binary bodies stay apart", ok + `"content":{"text":"/g==","encoding":"base64"}`, ok + `"content":{"text":"/w==","encoding":"base64"}`, "differ $"},
		{"as do bytes saved as lone surrogates", ok + `"content":{"text":"\udce9"}`, ok + `"content":{"text":"\udce8"}`, "differ $"},
		{"a final newline is the server's", answer("a"), answer("a\n"), "differ $"},
		{"a declared stream may have unknown fields", ok + `"content":{"mimeType":"text/event-stream","text":"x: 1\ndata: 1\n\n"}`, ok + `"content":{"mimeType":"text/event-stream","text":"data: 1\n\n"}`, "agree"},
		{"but needs an event to excuse them", ok + `"content":{"mimeType":"text/event-stream","text":"1\n"}`, ok + `"content":{"mimeType":"text/event-stream","text":"2\n"}`, "differ $"},
		{"or to excuse a last line", ok + `"content":{"mimeType":"text/event-stream","text":"\n1"}`, ok + `"content":{"mimeType":"text/event-stream","text":"\n2"}`, "differ $"},
		{"declared JSON Lines may be one", ok + `"content":{"mimeType":"application/x-ndjson","text":"1"}`, ok + `"content":{"mimeType":"application/x-ndjson","text":"1\n2"}`, "differ $[1]"},
		{"the messages of a WebSocket count", `"status":101},"_webSocketMessages":[{"type":"receive","time":1,"data":"a"}],"x":{`, `"status":101},"_webSocketMessages":[{"type":"receive","time":2,"data":"b"}],"x":{`, "differ $[0].data"},

		{"a body may be empty", ok + `"content":{"size":0}`, answer(""), "agree"},
		{"a 204 has none", `"status":204,"content":{"size":-1}`, "", "agree"},
		{"a browser keeps none of a redirect", `"status":302,"content":{"size":-1}`, "", "agree"},
		{"a failure is a difference", answer("1"), `"status":-1,"content":{"size":-1}`, "differ @.status $"},
		{"two are no agreement", `"status":0,"content":{}`, "", "error neither recording"},
		{"left out, with a size", ok + `"content":{"size":7}`, "", leftOut},
		{"without one", ok + `"content":{"size":-1}`, "", leftOut},
		{"with an empty text", ok + `"content":{"size":7,"text":""}`, "", leftOut},
		{"with the size 0", ok + `"headers":[{"name":"Content-Length","value":"7"}],"content":{"size":0}`, "", leftOut},
		{"with the text null", ok + `"content":{"size":0,"text":null}`, "", leftOut},
		{"cut short", ok + `"content":{"size":2000000,"text":"abc"}`, "", "error b: the body was cut short"},
		{"though its characters take more bytes", ok + `"content":{"size":1500000,"text":"` + strings.Repeat("é", 1<<20) + `"}`, "", "error b: the body was cut short"},
		{"but not if the size is that of its gzip", ok + `"content":{"size":23,"compression":-20,"text":"abc"}`, "", "agree"},
		{"bad base64", ok + `"content":{"text":"!","encoding":"base64"}`, "", "error b: the body cannot be decoded"},
		{"an unknown encoding", ok + `"content":{"text":"a","encoding":"br"}`, "", "error b: the body cannot be decoded"},
		{"bytes that were replaced", ok + `"content":{"size":2,"text":"a\ufffd"}`, "", "error b: the body cannot be decoded"},
		{"but not that character itself", ok + `"content":{"size":4,"text":"a\ufffd"}`, "", "agree"},
	} {
		hars(t, HAROptions{Headers: []string{"ETag"}}, har("GET / → "+c.baseline), har("GET / → "+cmp.Or(c.candidate, c.baseline))).expect(t, c.reason, "GET / "+c.want)
	}
}

func TestLinksToAnIgnoredHost(t *testing.T) {
	entries := func(host, other string) string {
		return har("GET http://"+host+"/a → "+answer(`["http://`+host+`/x"]`), "GET http://"+host+"/b → "+answer(`["http://`+other+`/x"]`))
	}
	hars(t, HAROptions{IgnoreHost: true}, entries("old", "cdn"), entries("new", "elsewhere")).expect(t, "links", "GET http://old/a agree", "GET http://old/b differ $[0]")
}

func TestPackedHARFiles(t *testing.T) {
	plain := har("GET / → " + answer("hello"))
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for name, content := range map[string]string{"har.har": har(`GET / → "status":200,"content":{"_file":"1.txt"}`), "1.txt": "hello"} {
		file, _ := w.Create(name)
		io.WriteString(file, content)
	}
	w.Close()
	for _, packed := range []string{"\ufeff" + plain, zipped(plain), "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00", archive.String()} {
		hars(t, HAROptions{}, packed, packed).expect(t, packed[:4], "GET / agree")
	}
	put(t, "b/x.har", plain, "c/x.har", har("GET / → "+answer("bye")))
	many(t, usual, func(r *Replay) error { return r.Folders([]string{"b", "c"}) }).expect(t, "folders", "x.har: GET / differ $")
}

func TestWhatIsNoHAR(t *testing.T) {
	plain := har("GET / → " + answer("1"))
	for text, want := range map[string]string{
		plain[:len(plain)-2]:        "c: the HAR file is cut short",
		plain + "x":                 "c: it is no HAR file",
		`{"a":{"entries":[]}}`:      "c: it is no HAR file: it has no log.entries",
		`{"log":{"entries":[{}]}}`:  "c: entry 1: its request has no method",
		`{"log":{"entries":[1,2]}}`: "c: it is no HAR file: entry 1",
	} {
		if _, _, err := one(t, usual, "text", plain, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if got := differences(t, usual, `{"log":{"version":1,"entries":[]}}`, `{"log":{"version":2,"entries":[]}}`); got != "$.log.version" {
		t.Errorf("a body with a log: got %q", got)
	}
}

func FuzzHAR(f *testing.F) {
	f.Add(har(`POST http://h/?a=1 "text":"{}" → ` + answer("data: 1\n\n")))
	f.Fuzz(func(t *testing.T, text string) {
		put(t, "x.har", text)
		if _, s, err := run(t, usual, "text", func(r *Replay) error { return r.Files([]string{"x.har", "x.har"}) }); err == nil && s.Differs() {
			t.Error("it differs from itself")
		}
	})
}
