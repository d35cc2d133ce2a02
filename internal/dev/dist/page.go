package main

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/conform/conform/internal/release"
)

// browser is the platform of conform.html.
var browser = platform{"js", "wasm"}

// maxPage keeps the page small enough to be sent by mail.
const maxPage = 8_000_000

// pagePolicy admits the page's own stylesheet and script, its WebAssembly, the
// worker that it makes of its own text, and its empty icon. The worker inherits it.
const pagePolicy = "default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s' 'wasm-unsafe-eval'; " +
	"worker-src blob:; img-src data:; base-uri 'none'; form-action 'none'"

// The sources of the page, from the repository's top folder.
var (
	pageTemplate = "cmd/browser/page.html"
	pageStyles   = []string{"internal/render/page/page.css", "cmd/browser/page.css"}
	pageScripts  = []string{"internal/render/page/filter.js", "cmd/browser/jobs.js", "cmd/browser/choosing.js", "cmd/browser/page.js"}
	workerScript = "cmd/browser/worker.js"

	// pageSample has the files of "Try a sample", by the field that they go into.
	pageSample = map[string][]string{
		"evidence": {"examples/year/2025.zip"},
		"keys":     {"examples/year/keyring.json", "examples/year/new.pem", "examples/year/old.pem"},
	}
)

// buildPage returns conform.html.
func buildPage() ([]byte, error) {
	source, err1 := readText(pageTemplate)
	style, err2 := readText(pageStyles...)
	script, err3 := readText(pageScripts...)
	licences, err4 := pageLicences()
	parts, err5 := pageParts()
	if err := errors.Join(err1, err2, err3, err4, err5); err != nil {
		return nil, err
	}
	t, err := template.New("page").Parse(source)
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = t.Execute(&page, map[string]any{
		"Policy": fmt.Sprintf(pagePolicy, digest(style), digest(script)), "Style": template.CSS(style), "Script": template.JS(script),
		"Parts": parts, "Licences": licences, "Version": release.Version,
	})
	if err == nil && page.Len() > maxPage {
		err = fmt.Errorf("the page has %d bytes, and may have %d", page.Len(), maxPage)
	}
	return page.Bytes(), err
}

// pageParts returns what jobs.js unpacks. The template writes it as JSON, with bytes in base64.
func pageParts() (map[string]any, error) {
	root, err := browser.goRoot()
	if err != nil {
		return nil, err
	}
	worker, err := readText(filepath.Join(root, "lib", "wasm", "wasm_exec.js"), workerScript)
	if err != nil {
		return nil, err
	}
	sample := map[string]map[string][]byte{}
	for field, names := range pageSample {
		sample[field] = map[string][]byte{}
		for _, name := range names {
			if sample[field][path.Base(name)], err = os.ReadFile(name); err != nil {
				return nil, err
			}
		}
	}
	program, err := browser.build()
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	_, err = compressor.Write(program)
	err = errors.Join(err, compressor.Close())
	return map[string]any{"program": packed.Bytes(), "worker": worker, "sample": sample}, err
}

// pageLicences returns the texts that an archive has as files, since the page travels alone.
func pageLicences() (string, error) {
	files, err := browser.licences()
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(&text, "==== %s\n\n%s\n", name, files[name])
	}
	return text.String(), err
}

// readText joins files as a browser will read them: without the carriage
// returns of a Windows checkout, which would spoil the policy's hashes.
func readText(names ...string) (string, error) {
	var text []byte
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			return "", err
		}
		text = append(text, data...)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n"), nil
}

func digest(source string) string {
	sum := sha256.Sum256([]byte(source))
	return base64.StdEncoding.EncodeToString(sum[:])
}
