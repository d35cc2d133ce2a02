//go:build js

// Browser is the program inside conform.html, which internal/dev/dist puts
// together from the files of this folder:
//
//	page.html, page.css  the form
//	page.js              what the form does, and how a result is shown
//	choosing.js          chosen and dropped files, and the limits on them
//	jobs.js              starts a worker for each job
//	worker.js            runs this program, and reads files for it
//
// The program does one job and ends. Package internal/records/browser does the
// work, and this file only carries values between it and worker.js.
package main

import (
	"context"
	"io"
	"runtime"
	"runtime/debug"
	"syscall/js"

	"github.com/go-json-experiment/json"

	"github.com/conform/conform/internal/budget"
	"github.com/conform/conform/internal/records/browser"
)

// memoryLimit is half of what worker.js allows, since WebAssembly's memory never
// shrinks and has holes.
const memoryLimit = 1 << 30

// firstHeap is taken in one piece and freed. Left to itself, Go asks for a little at
// a time, and each time the browser collects its own garbage.
const firstHeap = 256 << 20

func main() {
	budget.Set(budget.Limit{Bytes: memoryLimit, Source: "the page's limit"})
	debug.SetMemoryLimit(memoryLimit)
	runtime.KeepAlive(make([]byte, firstHeap))
	runtime.GC()
	debug.SetGCPercent(200)
	w := worker{js.Global().Get("host")}
	if outcome, err := w.do(); err != nil {
		w.Call("fail", browser.Explain(err))
	} else {
		w.Call("finish", string(outcome))
	}
}

// A worker is the browser.Host that worker.js provides.
type worker struct{ js.Value }

func (w worker) do() ([]byte, error) {
	var job struct {
		Form   browser.Form `json:"form"`
		Record string       `json:"record"`
	}
	if err := json.Unmarshal([]byte(w.Get("job").String()), &job); err != nil {
		return nil, err
	}
	if job.Record != "" {
		return []byte("null"), browser.Show(context.Background(), w, job.Form, job.Record)
	}
	outcome, err := browser.Check(context.Background(), w, job.Form)
	if err != nil {
		return nil, err
	}
	return json.Marshal(outcome)
}

func (w worker) Read(start, end int64) []byte {
	array := w.Call("read", start, end)
	if array.IsNull() {
		return nil
	}
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

func (w worker) Progress(checked int) { w.Call("progress", checked) }

func (w worker) Create(format string) io.Writer { return chunks{w.Call("create", format)} }

// chunks writes to an array of JavaScript's, so that a paper takes none of Go's memory.
type chunks struct{ js.Value }

func (c chunks) Write(p []byte) (int, error) {
	chunk := js.Global().Get("Uint8Array").New(len(p))
	c.Call("push", chunk)
	return js.CopyBytesToJS(chunk, p), nil
}
