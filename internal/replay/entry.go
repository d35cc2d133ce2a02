package replay

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/jsontree"
)

// A savedEntry is what we need of an entry of HAR 1.2. Members that start with _
// are additions of the programs that save it. A size of -1 is unknown.
type savedEntry struct {
	Request struct {
		Method   string `json:"method"`
		URL      string `json:"url"`
		BodySize int64  `json:"bodySize"`
		PostData struct {
			savedContent
			Params jsontext.Value `json:"params"`
		} `json:"postData"`
	} `json:"request"`
	Response struct {
		Status   int          `json:"status"`   // 0 or -1 if none came
		BodySize int64        `json:"bodySize"` // on the wire
		Headers  savedHeaders `json:"headers"`
		Content  savedContent `json:"content"`
	} `json:"response"`
	Messages []struct {
		Type string         `json:"type"`
		Data jsontext.Value `json:"data"`
	} `json:"_webSocketMessages"`
}

type savedContent struct {
	MimeType    string         `json:"mimeType"`
	Size        *int64         `json:"size"`
	Compression int64          `json:"compression"`
	Text        jsontext.Value `json:"text"`
	Encoding    string         `json:"encoding"`
	File        string         `json:"_file"`
}

type savedHeaders []struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (h savedHeaders) get(name string) (values []string) {
	for _, header := range h {
		if strings.EqualFold(header.Name, name) {
			values = append(values, header.Value)
		}
	}
	return values
}

// A leftOut error is an entry that lacks what it takes to compare it.
type leftOut struct{ error }

func (leftOut) Hint() string {
	return "record again with all content, or pass over such requests with --skip-url"
}

// content returns the bytes of a request or a response, or nil if they were not saved.
func (h *harFile) content(c savedContent) ([]byte, error) {
	if c.File != "" {
		file, err := h.attached(c.File)
		if err != nil {
			return nil, leftOut{fmt.Errorf("its attached file %s: %w", c.File, files.Cause(err))}
		}
		defer file.Close()
		data, err := files.ReadAll(file, h.MaxBytes)
		return append([]byte{}, data...), err
	}
	if c.Text.Kind() != '"' {
		return nil, nil
	}
	switch text := jsontree.Unquote(c.Text); strings.ToLower(c.Encoding) {
	case "", "utf-8", "utf8":
		return []byte(text), nil
	case "base64":
		data, err := base64.StdEncoding.AppendDecode([]byte{}, []byte(text))
		if err != nil {
			return nil, leftOut{fmt.Errorf("the body cannot be decoded: %w", err)}
		}
		return data, nil
	}
	return nil, leftOut{fmt.Errorf("the body cannot be decoded: its encoding is %q", c.Encoding)}
}

// mediaType returns a Content-Type without its parameters.
func mediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}

// response reads the response of an entry. Origins are those of its request on all sides.
func (h *harFile) response(e *harEntry, origins []string, afford afford) (b body, err error) {
	if err := afford(copiesOfEntry * (e.end - e.start)); err != nil {
		return b, err
	}
	var saved savedEntry
	if err := json.UnmarshalRead(io.NewSectionReader(h.text, e.start, e.end-e.start), &saved, harJSON); err != nil {
		return b, err
	}
	response := saved.Response
	if b.mediaType = mediaType(response.Content.MimeType); b.mediaType == "" || b.mediaType == "x-unknown" {
		b.mediaType = mediaType(strings.Join(response.Headers.get("Content-Type"), ";"))
	}
	headers := map[string]string{}
	for _, name := range h.HAR.Headers {
		if values := response.Headers.get(name); values != nil {
			headers[strings.ToLower(name)] = strings.Join(values, ", ")
		}
	}
	if b.head, err = json.Marshal(map[string]any{"status": max(response.Status, 0), "type": b.mediaType, "headers": headers}); err != nil {
		return b, err
	}
	if b.text, err = h.content(response.Content); err == nil {
		err = saved.checkWhole(b.text)
	}
	for _, m := range saved.Messages {
		b.mediaType = "application/jsonl"
		b.text = fmt.Appendf(b.text, `{"type":%s,"data":%s}`+"\n", jsontree.ASCII(m.Type), m.Data)
	}
	if h.HAR.IgnoreHost && slices.Min(origins) != slices.Max(origins) {
		b.text, b.head = withoutOrigins(b.text, origins), withoutOrigins(b.head, origins)
	}
	b.absent = len(b.text) == 0
	return b, err
}

// checkWhole fails unless text is all of the response's body.
func (e savedEntry) checkWhole(text []byte) error {
	const framing = 64 // what an empty body may take on the wire, in chunks and compressed
	status, content := e.Response.Status, e.Response.Content
	size := int64(-1)
	if content.Size != nil {
		size = *content.Size + min(content.Compression, 0) // mitmproxy gives the size on the wire
	}
	isUTF16 := strings.Contains(strings.ToLower(fmt.Sprint(content.MimeType, e.Response.Headers.get("Content-Type"))), "utf-16")
	isSizeOfBase64 := content.Encoding != "" && size == int64(base64.StdEncoding.EncodedLen(len(text)))
	switch length := strings.Join(e.Response.Headers.get("Content-Length"), ""); {
	// Browsers keep no body of a redirect, and the others have none.
	case len(text) == 0 && (status < 200 || status == 204 || status == 205 || status/100 == 3 || e.Request.Method == "HEAD"):
	case len(text) == 0 && length == "0":
	// Chrome gives the size 0 for a body that it no longer has, and mitmproxy the text null.
	case len(text) == 0 && size > 0, text == nil && (size < 0 || length != "" || e.Response.BodySize > framing || content.Text != nil):
		return leftOut{errors.New("the body was left out")}
	// Firefox stops at a million characters, and shows it only in the size. Other
	// text is shorter than its bytes if it lost a byte-order mark or was UTF-16.
	case size > int64(len(text)+len("\ufeff")) && !isUTF16 && !isSizeOfBase64, size > 1<<20 && utf8.RuneCount(text) == 1<<20 && size != int64(len(text)):
		return leftOut{fmt.Errorf("the body was cut short of its %d bytes", size)}
	// U+FFFD takes more bytes than the one that it replaces.
	case size > 0 && int64(len(text)) > size+max(content.Compression, 0) && bytes.Contains(text, []byte("\ufffd")):
		return leftOut{errors.New("the body cannot be decoded: some of its bytes were saved as U+FFFD")}
	}
	return nil
}

// withoutOrigins makes alike the links in a text that lead back to the host that was asked.
func withoutOrigins(text []byte, origins []string) []byte {
	// The longest first, as http://h:80 starts http://h:8080.
	for _, origin := range slices.SortedFunc(slices.Values(origins), func(a, b string) int { return len(b) - len(a) }) {
		if origin != "" {
			text = bytes.ReplaceAll(text, []byte(origin), []byte("http://HOST"))
		}
	}
	return text
}
