package audit

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// A layout is one way to deliver records. Each field picks a row of its kind.
type layout struct{ storage, hashes, signatures, graphs, packing int }

var (
	storages   = are("%d.json", "%d.json.gz", "%d.dat", "r.jsonl.%d", "r-%d.ndjson.gz")
	hashKinds  = are("none", "bare", "named", "short", "list", "list above", "list with the sender's paths", "list of the container")
	signKinds  = are("none", "each", "file", "list", "container")
	graphKinds = are("none", "beside", "parallel")
	packings   = are("folder", "zip", "tar", "tar.gz", "zip in tar")
)

func drawLayout(r *rand.Rand) layout {
	for {
		l := layout{r.IntN(len(storages)), r.IntN(len(hashKinds)), r.IntN(len(signKinds)), r.IntN(len(graphKinds)), r.IntN(len(packings))}
		hashes, signatures := hashKinds[l.hashes], signKinds[l.signatures]
		needsContainer := hashes == "list of the container" || signatures == "container"
		if (l.hashes != 0 || l.signatures != 0) && (signatures != "list" || strings.HasPrefix(hashes, "list")) &&
			(!needsContainer || l.packing != 0) && (l.graphs == 0 || l.storage < 2) {
			return l
		}
	}
}

// deliver returns the honest files, before they are packed, and the names of those that hold records.
func (l layout) deliver() (f fileSet, holders []string) {
	f = fileSet{"README": "Records\n", "records/window.json": "{}"}
	hashes, signatures := hashKinds[l.hashes], signKinds[l.signatures]
	listName, listPrefix := "records/SHA256SUMS", ""
	if hashes == "list above" {
		listName, listPrefix = "checksums.txt", "./records/"
	} else if hashes == "list with the sender's paths" {
		listPrefix = "/srv/out/"
	}
	for n := 1; n <= 3; n++ {
		name, records := "records/"+fmt.Sprintf(storages[l.storage], n), are(numbered(n))
		if l.storage >= 3 {
			records = append(records, numbered(n+10))
		}
		f[name], holders = l.store(records...), append(holders, name)
		each := func(proof func(string) string) (text string) {
			for _, record := range records {
				text += proof(record) + "\n"
			}
			return text
		}
		switch {
		case hashes == "bare":
			f[name+".sha256"] = each(sum)
		case hashes == "named":
			f[name+".sha512"] = "SHA512 (" + name + ") = " + sum512(f[name])
		case hashes == "short":
			f[strings.TrimSuffix(strings.TrimSuffix(name, ".gz"), ".json")+".sha256"] = each(sum)
		case hashes != "none" && hashes != "list of the container":
			f[listName] += sum(f[name]) + "  " + listPrefix + path.Base(name) + "\n"
		}
		switch signatures {
		case "each":
			f[name+".sig"] = each(sig)
		case "file":
			f[name+".sig"] = rawSig(f[name])
		}
		if l.graphs != 0 {
			maps.Copy(f, graphsAt(fmt.Sprintf("%s/%d", are("", "records", "graphs")[l.graphs], n)))
		}
	}
	if signatures == "list" && f[listName] != "" {
		f[listName+".sig"] = sig(f[listName])
	}
	return f, holders
}

// store returns the file that holds these records.
func (l layout) store(records ...string) string {
	content := records[0]
	if l.storage >= 3 {
		content = lines(records...)
	}
	if strings.HasSuffix(storages[l.storage], ".gz") {
		return zip(content)
	}
	return content
}

// pack returns the delivery that holds f. The evidence about its container was made for honest.
func (l layout) pack(f, honest fileSet) fstest.MapFS {
	container := func(f fileSet) (name, content string) {
		switch packings[l.packing] {
		case "zip":
			return "q.zip", zipOf(f.members()...)
		case "tar":
			return "q.tar", tarOf(f.members()...)
		case "tar.gz":
			return "q.tgz", zip(tarOf(f.members()...))
		}
		return "q", tarOf(member{name: "d/inner.zip", content: zipOf(f.members()...)})
	}
	if l.packing != 0 {
		name, content := container(f)
		_, made := container(honest)
		f = fileSet{name: content}
		if hashKinds[l.hashes] == "list of the container" {
			f["SHA256SUMS"] = sum(made) + "  " + name
		}
		if signKinds[l.signatures] == "container" {
			f[name+".sig"] = sig(made)
		} else if signKinds[l.signatures] == "list" && f["SHA256SUMS"] != "" {
			f["SHA256SUMS.sig"] = sig(f["SHA256SUMS"])
		}
	}
	fsys := fstest.MapFS{"key": {Data: []byte(public)}}
	for name, content := range f {
		fsys["delivery/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

// changes returns deliveries that each differ from the honest one in one way that leaves a trace.
func (l layout) changes(r *rand.Rand, honest fileSet, holders []string) map[string]fileSet {
	victim, other := holders[r.IntN(2)], holders[2]
	without := maps.Clone(honest)
	delete(without, victim)
	flipped := func(name string, at int) fileSet {
		content := []byte(honest[name])
		content[at] ^= 1 << r.IntN(5) // the sixth bit would only change a letter's case
		return honest.with(fileSet{name: string(content)})
	}
	const gzipHeader = 10 // which has a time and flags that no hash of the content covers
	changes := map[string]fileSet{
		"a byte altered":    flipped(victim, gzipHeader+r.IntN(len(honest[victim])/2)),
		"a record removed":  without,
		"a record replaced": honest.with(fileSet{victim: l.store(numbered(8), numbered(9))}),
		"a record added":    honest.with(fileSet{are("records/9.json", "notes.txt", ".hidden/x")[r.IntN(3)]: numbered(9)}),
		"a zip added":       honest.with(fileSet{"more.bin": zipOf(member{name: "9.json", content: numbered(9)})}),
		"records swapped":   honest.with(fileSet{victim: honest[other], other: honest[victim]}),
	}
	for _, name := range slices.Sorted(maps.Keys(honest)) {
		switch {
		case strings.HasSuffix(name, ".sig"):
			changes["a stale signature"] = honest.with(fileSet{name: sig(numbered(9))})
		case strings.HasSuffix(name, ".observed.json"):
			changes["another graph"] = honest.with(fileSet{name: noEdges})
		case strings.Contains(name, "sum") || strings.Contains(name, "SUM") || strings.Contains(name, ".sha"):
			digits := max(strings.Index(honest[name], " = ")+len(" = "), 0) // past the name, where that comes first
			changes["a hash altered"] = flipped(name, digits+r.IntN(60))
		}
	}
	if l.storage >= 3 {
		changes["a line removed"] = honest.with(fileSet{holders[0]: l.store(numbered(1))})
	}
	return changes
}

func TestHonestDeliveriesPassAndNoChangeDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(18, 1))
	for range 100 {
		l := drawLayout(r)
		honest, holders := l.deliver()
		audit := func(f fileSet) (*Summary, []*Result) {
			o := Options{FS: l.pack(f, honest), Paths: are("delivery")}
			if l.signatures != 0 {
				o.Keys = are("key")
			}
			results, s, err := verify(t, o)
			if err != nil {
				t.Fatalf("%+v: %v", l, err)
			}
			return s, results
		}
		if s, results := audit(honest); s.Verdict() != "passed" || s.Passed < 3 || (s.Rederived == 3) != (l.graphs != 0) || (s.BySignature == s.Passed) != (l.signatures != 0) {
			t.Errorf("%+v is honest: %s", l, s.Basis())
			compare(t, results, nil)
		}
		changes := l.changes(r, honest, holders)
		for _, change := range slices.Sorted(maps.Keys(changes)) {
			if s, _ := audit(changes[change]); s.Verdict() == "passed" {
				t.Errorf("%+v passes with %s", l, change)
			}
		}
	}
}
