package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Activate presses Enter on a button, or the space bar on a box.
func (p *Page) Activate(selector string) {
	p.t.Helper()
	p.Focus(selector)
	if Eval[bool](p, `document.activeElement.type === "checkbox"`) {
		p.Press(" ")
	} else {
		p.Press(Enter)
	}
}

// Fill gives a field a value, as pasting would.
func (p *Page) Fill(selector, value string) {
	p.t.Helper()
	Eval[bool](p, fmt.Sprintf(`(e => (e.value = %+q, e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector(%q))`, value, selector))
}

// Choose gives a file input the files, or the folder, at absolute paths.
func (p *Page) Choose(selector string, paths ...string) {
	p.t.Helper()
	// The browser lists a folder after it has answered.
	Eval[bool](p, `(window.hasChosen = false, addEventListener("change", () => hasChosen = true, {once: true}), true)`)
	p.check(chromedp.Do(p.ctx, chromedp.SetUploadFiles(selector, paths)))
	p.waitUntil("hasChosen")
}

// Drop drags files and folders at absolute paths onto an element.
func (p *Page) Drop(selector string, paths ...string) {
	p.t.Helper()
	at := Eval[struct{ X, Y float64 }](p, fmt.Sprintf(`(e => (e.scrollIntoView(), e.getBoundingClientRect().toJSON()))(document.querySelector(%q))`, selector))
	const copying = 1
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: copying}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		_, err := chromedp.Call(p.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: at.X + 5, Y: at.Y + 5, Data: data})
		p.check(err)
	}
}

// Await waits until an element that matches a CSS selector is shown.
func (p *Page) Await(selector string) {
	p.t.Helper()
	p.waitUntil(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility())`, selector))
}

// AwaitText waits until the first element that matches a CSS selector holds a text.
func (p *Page) AwaitText(selector, text string) {
	p.t.Helper()
	p.waitUntil(fmt.Sprintf(`document.querySelector(%q).innerText.includes(%q)`, selector, text))
}

const pollEvery = 20 * time.Millisecond

// waitUntil polls inside the page, which costs far less than asking it each time.
func (p *Page) waitUntil(expression string) {
	p.t.Helper()
	held, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool](fmt.Sprintf(`(async () => {
		for (const end = Date.now() + %d; Date.now() < end; await new Promise(r => setTimeout(r, %d))) if (%s) return true;
		return false;
	})()`, (patience/2).Milliseconds(), pollEvery.Milliseconds(), expression), chromedp.EvalAwaitPromise))
	p.check(err)
	if !held {
		p.t.Fatalf("browser: waited in vain for %s on this page:\n%.5000s", expression, p.Text("body"))
	}
}

// Download activates a button, and returns the file that the browser saves under name.
func (p *Page) Download(selector, name string) []byte {
	p.t.Helper()
	folder := p.t.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder})
	p.check(err)
	p.Activate(selector)
	for { // the file gets its content once it is whole
		if data, _ := os.ReadFile(filepath.Join(folder, name)); len(data) > 0 {
			return data
		}
		p.check(p.ctx.Err())
		time.Sleep(pollEvery)
	}
}
