// Package browsertest opens pages in headless Chromium, for tests.
//
// A test fails if its page raises a script error, breaks its own security
// policy, opens a dialog or asks for any other URL. If CONFORM_SCREENSHOTS
// names a folder, CheckLooks saves pictures there.
package browsertest

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/conform/conform/internal/dev/testenv"
)

// Hostile is text that tries every way out of an element, an attribute, a
// script, a drawing, an XML section and a line. It is well-formed and in NFC.
const Hostile = `"'></title></style></script></svg></pre>]]>--><script>alert(1)</script>` +
	`<img src=hostile.png onerror=alert(2)>&amp;{{.}}` + "\x00\x1b[31m\u202e\r\n"

// Keys for Press.
const (
	Tab       = kb.Tab
	Enter     = kb.Enter
	Down      = kb.ArrowDown
	Backspace = kb.Backspace
)

// patience bounds a browser's whole life. It is long enough for a busy machine.
const patience = 5 * time.Minute

// A Page is a browser with one tab. Its methods end the test if they fail.
type Page struct {
	t   testing.TB
	ctx context.Context

	mu       sync.Mutex
	url      string
	problems []string
}

// Open starts a browser, which ends with the test, and loads html from a file.
func Open(t testing.TB, html []byte) *Page {
	t.Helper()
	program := testenv.Program(t, "chromium", "chromium-browser", "google-chrome")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // as root it will not start otherwise
	ctx, stopClock := context.WithTimeout(context.Background(), patience)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, _ = chromedp.NewContext(ctx)
	p := &Page{t: t, ctx: ctx}
	t.Cleanup(func() {
		for _, problem := range p.Problems() {
			t.Errorf("in the browser: %s", problem)
		}
		chromedp.Cancel(ctx)
		stopBrowser()
		stopClock()
	})
	p.check(chromedp.Listen(ctx, p.notice))
	p.View(1200, false)
	p.Load(html)
	return p
}

// Load replaces the page, which is quicker than another Open.
func (p *Page) Load(html []byte) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), "page.html")
	p.check(os.WriteFile(path, html, 0o666))
	p.Visit(path)
}

// Visit replaces the page with the file at an absolute path.
func (p *Page) Visit(path string) {
	p.t.Helper()
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	p.mu.Lock()
	p.url = address.String()
	p.mu.Unlock()
	p.check(chromedp.Do(p.ctx, chromedp.Navigate(address.String())))
}

func (p *Page) notice(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		p.problems = append(p.problems, fmt.Sprint("script error: ", &chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}))
	case *log.EventEntryAdded:
		if e.Entry.Level == log.EntryLevelError {
			p.problems = append(p.problems, "logged error: "+e.Entry.Text)
		}
	case *network.EventRequestWillBeSent:
		isOwn := strings.HasPrefix(e.Request.URL, "data:") || strings.HasPrefix(e.Request.URL, "blob:")
		if e.Request.URL != p.url && !isOwn {
			p.problems = append(p.problems, "request: "+e.Request.URL)
		}
	case *page.EventJavascriptDialogOpening:
		p.problems = append(p.problems, "dialog: "+e.Message)
		go chromedp.Call(p.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
	}
}

// Problems returns the errors, dialogs and requests since it was last called.
// Any that are left when the test ends fail it.
func (p *Page) Problems() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	problems := p.problems
	p.problems = nil
	return problems
}

func (p *Page) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("browser: %v", err)
	}
}

// Eval returns the value of a JavaScript expression.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	p.check(err)
	return value
}

// Texts returns the text of each element that matches a CSS selector and is shown.
func (p *Page) Texts(selector string) []string {
	p.t.Helper()
	return Eval[[]string](p, fmt.Sprintf(`[...document.querySelectorAll(%q)]
		.filter(e => e.checkVisibility()).map(e => e.innerText ?? e.textContent)`, selector))
}

// Text is Texts, a line each.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	return strings.Join(p.Texts(selector), "\n")
}

// Count is the number of Texts.
func (p *Page) Count(selector string) int {
	p.t.Helper()
	return len(p.Texts(selector))
}

// Focus moves the keyboard to the first element that matches a CSS selector.
func (p *Page) Focus(selector string) {
	p.t.Helper()
	if !Eval[bool](p, fmt.Sprintf(`(e => (e?.focus(), e === document.activeElement))(document.querySelector(%q))`, selector)) {
		p.t.Fatalf("browser: %s cannot take the focus", selector)
	}
}

// Press types keys into whatever has the focus.
func (p *Page) Press(keys string) {
	p.t.Helper()
	p.check(chromedp.Do(p.ctx, chromedp.KeyEvent(keys)))
}

// DisableScripts keeps the scripts of pages loaded from now on from running.
func (p *Page) DisableScripts() {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	p.check(err)
}

// View sets the window's width in pixels, and the colour scheme.
func (p *Page) View(width int64, dark bool) {
	p.t.Helper()
	scheme := &emulation.MediaFeature{Name: "prefers-color-scheme", Value: "light"}
	if dark {
		scheme.Value = "dark"
	}
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{scheme}})
	p.check(err)
	p.check(chromedp.Do(p.ctx, chromedp.EmulateViewport(width, 800)))
}

// CheckLooks views the page light, dark and narrow, and fails the test if it
// is ever wider than the window. Screenshots are NAME-light.png and so on.
func (p *Page) CheckLooks(name string) {
	p.t.Helper()
	for _, view := range []struct {
		name  string
		width int64
	}{{"narrow", 375}, {"dark", 1200}, {"light", 1200}} {
		p.View(view.width, view.name == "dark")
		if width := Eval[int64](p, "document.documentElement.scrollWidth"); width > view.width {
			p.t.Errorf("%s is %d pixels wide in a window of %d", name, width, view.width)
		}
		if folder := os.Getenv("CONFORM_SCREENSHOTS"); folder != "" {
			p.screenshot(filepath.Join(folder, name+"-"+view.name+".png"), view.width)
		}
	}
}

// screenshot saves as much of the page's top as picture viewers will open.
func (p *Page) screenshot(path string, width int64) {
	p.t.Helper()
	height := min(Eval[int64](p, "document.documentElement.scrollHeight"), 6000)
	p.check(chromedp.Do(p.ctx, chromedp.EmulateViewport(width, height)))
	picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	p.check(err)
	p.check(os.MkdirAll(filepath.Dir(path), 0o777))
	p.check(os.WriteFile(path, picture, 0o666))
}
