//go:build !js

package main_test

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/conform/conform/internal/dev/browsertest"
	"github.com/conform/conform/verifier"
)

// TestPage has one browser for all its parts, since that and the page are slow to
// start. It fails if the page makes a request, breaks its policy or meets an error in a script.
func TestPage(t *testing.T) {
	d := &desk{browsertest.Open(t, nil), t, build(t), writeFiles(t)}
	d.Visit(filepath.Join(d.built, "conform.html"))
	d.CheckLooks("browser-empty")
	for _, part := range []func(*desk){testSameAsCommand, testTrust, testWaysOut, testChangedInputs, testHostileText, testLimits, testSample} {
		d.fill(nil)
		part(d)
	}
}

// A filling says what goes into each control: files, a text, or nothing for a tick.
type filling map[string]string

func (d *desk) fill(f filling) {
	d.t.Helper()
	d.Activate("#clear")
	for control, value := range f {
		switch {
		case strings.Contains(control, "-f"): // -file, -files or -folder
			d.choose(control, strings.Fields(value)...)
		case value == "":
			d.tick(control)
		default:
			d.Fill(control, value)
		}
	}
}

// tick presses a box of "More options".
func (d *desk) tick(box string) {
	d.t.Helper()
	d.Activate("#options summary")
	d.Activate(box)
	d.Activate("#options summary")
}

func testSameAsCommand(d *desk) {
	must(0, os.WriteFile(d.paths("paper.json")[0], d.conform("history", "honest", "--key", "signer.pem", "--format", "json"), 0o666))
	record := day(d.t, 1, "pay")
	must(0, os.WriteFile(d.paths("pasted.json")[0], record, 0o666))
	const files, folder, keys = "#evidence-files", "#evidence-folder", "#key-files"
	for _, c := range []struct {
		command, status string
		filling
	}{
		{"history honest --key signer.pem", "Passed", filling{folder: "honest", keys: "signer.pem"}},
		{"history honest.zip --key signer.pem", "Passed", filling{files: "honest.zip", keys: "signer.pem"}},
		{"history honest.tar.gz --no-signature", "Passed", filling{files: "honest.tar.gz", "#no-signature": ""}},
		{"history padded.tar.gz --key signer.pem --exclude *.jsonl", "Passed", filling{files: "padded.tar.gz", keys: "signer.pem", "#exclude": "*.jsonl\n"}},
		{"history 1.json 1.json.sha256 1.json.sig --key signer.pem", "Passed", filling{files: "1.json 1.json.sha256 1.json.sig", keys: "signer.pem"}},
		{"history pasted.json --hash " + hashOf(record), "Passed", filling{"#pasted": string(record) + "\n", "#hash": hashOf(record)}},
		{"history pasted.json --hash " + hashOf(nil), "Failed", filling{"#pasted": string(record), "#hash": hashOf(nil)}},
		{"history changed --key signer.pem", "Failed", filling{folder: "changed", keys: "signer.pem"}},
		{"history listed --key signer.pem", "Failed", filling{folder: "listed", keys: "signer.pem"}},
		{"history honest --key stranger.pem", "Failed", filling{folder: "honest", keys: "stranger.pem"}},
		{"history honest --keyring ring.json", "Failed", filling{folder: "honest", keys: "ring.json signer.pem"}},
		{"history honest --keyring keys/ring.json", "Failed", filling{folder: "honest", "#key-folder": "keys"}}, // the signer's key only lies beside it
		{"history gap --key signer.pem --previous paper.json", "Failed", filling{folder: "gap", keys: "signer.pem", "#previous-file": "paper.json"}},
		{"history honest --key signer.pem --from 2024-12-31 --to 2025-01-04 --expect shop,crm", "Failed",
			filling{folder: "honest", keys: "signer.pem", "#from": "2024-12-31", "#to": "2025-01-04", "#expect": "shop, crm"}},
		{"history honest", "Could not be checked", filling{folder: "honest"}},
		{"history cut.zip --key signer.pem", "Could not be checked", filling{files: "cut.zip", keys: "signer.pem"}},
		{"verify timeless", "Passed", filling{folder: "timeless"}},
		{"history timeless --from 2025-01-01", "Failed", filling{folder: "timeless", "#from": "2025-01-01"}},
	} {
		d.fill(c.filling)
		d.check()
		d.wantText("#status", c.status)
		d.wantText("#paper", "conform "+strings.Replace(c.command, "*.jsonl", "'*.jsonl'", 1))
		args := strings.Fields(c.command)
		got, want := d.save(args[0], "json"), d.conform(append(args, "--format", "json")...)
		if diff := cmp.Diff(values(want), values(got)); diff != "" {
			d.t.Errorf("%s (-command +page):\n%s", c.command, diff)
		}
	}
}

// values reads JSON or JSON Lines, less what tells two runs apart.
func values(paper []byte) (list []map[string]any) {
	for decoder := json.NewDecoder(bytes.NewReader(paper)); decoder.More(); {
		var value map[string]any
		must(0, decoder.Decode(&value))
		delete(value, "date")
		delete(value, "command")
		list = append(list, value)
	}
	return list
}

func testSample(d *desk) {
	d.Activate("#sample")
	d.Await("#result, #problem")
	d.wantText("#paper", "conform history 2025.zip --keyring keyring.json", "billing", "shop")
	d.CheckLooks("browser-sample")

	d.dir = filepath.Join("..", "..", "examples", "year")
	want := d.conform("history", "2025.zip", "--keyring", "keyring.json", "--format", "csv")
	if diff := cmp.Diff(string(want), string(d.save("history", "csv"))); diff != "" {
		d.t.Errorf("CSV (-command +page):\n%s", diff)
	}
	html := d.save("history", "html")

	d.Fill("#find", "shop/2025-09.jsonl:12")
	d.Activate("#matches button")
	d.Await("#record h1, #record [role=alert]")
	d.wantText("#record", "2025.zip/shop/2025-09.jsonl:12", "2025-09-12", "shop/server")
	d.CheckLooks("browser-record")
	d.Activate("#close")
	d.Activate("#failures button.opens")
	d.wantText("#viewer", "This record did not pass")
	d.Activate("#close")

	policy := browsertest.Eval[string](d.Page, `document.querySelector("meta[http-equiv]").content`)
	if !strings.HasPrefix(policy, "default-src 'none';") || regexp.MustCompile(`connect-src|\*|http|'self'|unsafe-inline`).MatchString(policy) {
		d.t.Errorf("the policy is %s", policy)
	}
	// The test sees no request of a worker's, so it shows that one cannot even fetch what is no connection.
	browsertest.Eval[bool](d.Page, `!!(new Worker(URL.createObjectURL(new Blob(
		['fetch("data:,").then(() => "fetch allowed", () => "fetch refused").then(postMessage)'],
	))).onmessage = e => document.title = e.data)`)
	d.AwaitText("title", "fetch")
	if title := browsertest.Eval[string](d.Page, "document.title"); title != "fetch refused" {
		d.t.Errorf("in a worker: %s", title)
	}
	for _, problem := range d.Problems() {
		if !strings.Contains(problem, "data:,") {
			d.t.Error(problem)
		}
	}
	if stored := browsertest.Eval[int](d.Page, `localStorage.length + sessionStorage.length + document.cookie.length`); stored > 0 {
		d.t.Error("the page stored something")
	}

	verdict := d.Text("#paper .verdict")
	d.Choose("#evidence-files", filepath.Join(d.built, "SHA256SUMS"))
	d.AwaitText(".chosen", "SHA256SUMS")
	if left := d.Texts(".chosen code"); len(left) != 1 {
		d.t.Errorf("the sample stays beside real evidence: %q", left)
	}

	d.Load(html) // so this part comes last
	d.wantText(".verdict", verdict)
}

func testTrust(d *desk) {
	d.Drop("h1", d.paths("keyed")...)
	d.Await(".chosen li")
	d.check()
	d.wantText("#status", "Could not be checked")
	d.wantText("#offers", "keyed/found.pem", must(verifier.ParsePublicKey(publicPEM(signer))).Fingerprint())
	d.CheckLooks("browser-offer")
	d.check()
	d.wantText("#status", "Could not be checked") // an offer is not taken by itself

	d.Activate("#offered input")
	d.check()
	d.wantText("#status", "Passed")
	d.wantText("#paper", "--key keyed/found.pem")
	d.CheckLooks("browser-passed")

	d.Activate("[data-field=evidence] .chosen button")
	d.choose("#evidence-folder", "keyed")
	d.check()
	d.wantText("#status", "Could not be checked") // other evidence may have another key of that name

	d.fill(filling{"#evidence-folder": "keyed", "#key-files": "signer.pem"})
	d.check()
	if d.Count("#offers") > 0 {
		d.t.Error("a key that is trusted already is offered")
	}

	// A keyring must not reach the key of its name that came with the evidence.
	d.fill(filling{"#evidence-files": "honest.zip signer.pem"})
	d.Drop("[data-field=keys] legend", d.paths("ring.json")...)
	d.check()
	d.wantText("#problem", "signer.pem", "Add the keyring’s key files")

	// With its own, it is used, though the name is taken.
	d.choose("#key-files", "signer.pem")
	d.check()
	d.wantText("#paper", "--keyring added-2/ring.json", "added-2/signer.pem signs for shop on 2025-01-03")
}

func testWaysOut(d *desk) {
	const files, keys = "#evidence-files", "#key-files"
	for _, c := range []struct {
		want string
		filling
	}{
		{"nothing to check yet", nil},
		{"Keys that you trust", filling{files: "honest.zip"}},
		{"add the records themselves", filling{"#evidence-folder": "keys"}},
		{"plain copy", filling{files: "cut.zip"}},
		{"notes.txt: not a public key", filling{files: "honest.zip", keys: "notes.txt"}},
		{"remove the keys", filling{files: "honest.zip", keys: "signer.pem", "#no-signature": ""}},
		{"“Last day”", filling{files: "honest.zip", "#from": "2025-02-01", "#to": "2025-01-01"}},
		{"“Hash”: ", filling{files: "1.json", "#hash": "abc"}},
		{"a hash is for one record", filling{"#evidence-folder": "honest", "#hash": hashOf(nil)}},
		{"as an earlier paper", filling{files: "honest.zip", "#previous-file": "notes.txt"}},
	} {
		d.fill(c.filling)
		d.check()
		d.wantText("#problem, #status", "Could not be checked")
		d.wantText("#problem, #advice", c.want)
		if text := d.Text("#problem, #advice"); strings.Contains(text, "--") {
			d.t.Errorf("a way out names a flag: %s", text)
		}
	}
	d.CheckLooks("browser-problem")

	d.Drop("h1", d.paths("honest", "gap")...)
	d.wantText("#problem", "Drop a folder by itself")
}

func testChangedInputs(d *desk) {
	d.fill(filling{"#evidence-folder": "stale", "#key-files": "signer.pem"})
	for what, change := range map[string]func(){
		"a day":          func() { d.Fill("#from", "2025-01-01") },
		"a server":       func() { d.Focus("#expect"); d.Press("shop") },
		"a tick":         func() { d.tick("#no-hash") },
		"a dropped file": func() { d.Drop("h1", d.paths("notes.txt")...) },
		"a chosen file":  func() { d.choose("#key-files", "stranger.pem") },
	} {
		d.check()
		d.Await("#result")
		if change(); d.Count("#result") > 0 || regexp.MustCompile("Passed|Failed").MatchString(d.Text("main")) {
			d.t.Errorf("the result outlasts %s", what)
		}
	}

	d.fill(filling{"#evidence-folder": "stale", "#key-files": "signer.pem"})
	d.check()
	d.wantText("#status", "Passed")
	must(0, os.Remove(d.paths("stale/2.json")[0]))
	d.check()
	d.wantText("#status", "Could not be checked")
	d.wantText("#failures", "stale/2.json", "choose it again")
	if n := d.Count("#failures .failure"); n != 1 {
		d.t.Errorf("%d failures for one file that is gone", n)
	}
}

func testHostileText(d *desk) {
	d.choose("#evidence-files", "hostile.zip")
	d.check()
	d.wantText("#offers", markup+".pem")
	d.wantText("#matches", markup+"<U+202E>.json")
	d.Activate("#matches button")
	d.Await("#record h1, #record [role=alert]")
	d.wantText("#record", "<script>alert(1)</script>", "undeclared")
	d.Activate("#close")
	if runtime.GOOS != "windows" {
		must(0, os.WriteFile(d.paths(markup)[0], []byte("no key"), 0o666))
		d.choose("#key-files", markup)
		d.check()
		d.wantText(".chosen", markup)
		d.wantText("#problem", markup)
	}
	if n := browsertest.Eval[int](d.Page, `document.querySelectorAll("main img, main script").length`); n > 0 {
		d.t.Errorf("a name or a record made %d elements", n)
	}
}

func testLimits(d *desk) {
	large := d.paths("large.zip")[0]
	must(0, os.WriteFile(large, nil, 0o666))
	must(0, os.Truncate(large, 500e6+1))
	d.choose("#evidence-files", "large.zip")
	d.Await("#problem")
	d.wantText("#problem", "500 MB", "conform history")

	// A tar file says how large a member is before it gives a byte of it.
	var bomb bytes.Buffer
	must(0, tar.NewWriter(&bomb).WriteHeader(&tar.Header{Name: "r.json", Size: 500e6 + 1}))
	must(0, os.WriteFile(d.paths("bomb.tar.gz")[0], gzipped(bomb.Bytes()), 0o666))
	d.choose("#evidence-files", "bomb.tar.gz")
	d.check()
	d.wantText("#advice", "too large for this page")
	if text := d.Text("#failures"); strings.Contains(text, "--") {
		d.t.Errorf("the paper names a flag: %s", text)
	}

	// This small file takes far longer to check than the test waits.
	must(0, os.WriteFile(d.paths("long.jsonl.gz")[0], bytes.Repeat(gzipped(bytes.Repeat(append(day(d.t, 1, "pay"), '\n'), 1000)), 400), 0o666))
	d.fill(filling{"#evidence-files": "long.jsonl.gz", "#no-hash": ""})
	d.Activate("#check")
	d.AwaitText("#status", "records so far")
	d.CheckLooks("browser-checking")
	d.Activate("#cancel")
	d.wantText("#status", "Cancelled")

	d.fill(filling{"#evidence-folder": "timeless"})
	d.check()
	d.wantText("#status", "Passed")
	d.wantText("#advice", "Missing days would not show")
	d.CheckLooks("browser-verify")
}
