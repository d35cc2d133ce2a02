package generate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/conform/conform/internal/suite/protocol"
	"github.com/conform/conform/internal/versions"
)

// A probe is one request of a generated case.
type probe struct {
	demands
	number int    // its place in its case, from 1
	label  string // a few words that tell it from the others
	rules  string // separated by spaces, the main one first
	// intent is what its author expects: "" for a result, the end of a refusal's
	// code, or agree or differ. A test holds the reference's answer to it, so that
	// no probe is refused for some other fault than the one that was planted.
	intent string
	build  func() protocol.Request

	bytes   int  // a bound on the size of its request, where that is not small
	carried bool // encode_value is asked for the same object that this one carries
}

// The intents that are not a refusal's code.
const (
	agree      = "agree"
	differ     = "differ"
	anyRefusal = "*"
)

// demands are what a target may be unable to meet. Probes share a case only if these are equal.
type demands struct {
	needs     string // abilities besides the subject's, sorted and separated by spaces
	algorithm string // "" for the default
	size      sizeClass
}

type sizeClass string

const (
	small sizeClass = ""      // a request of up to 64 KiB
	large sizeClass = "large" // up to 1 MiB
	huge  sizeClass = "huge"
)

// suffix spells the demands as the end of a case's name.
func (d demands) suffix() string {
	var suffix string
	for word := range strings.FieldsSeq(d.needs + " " + d.algorithm + " " + string(d.size)) {
		suffix += "-" + strings.ReplaceAll(word, "_", "-")
	}
	return suffix
}

// A prober takes a topic's probes for one subject. Its methods return changed
// copies, so that what some probes share is said once.
type prober struct {
	subject
	probe
	emit func(probe)
}

// ask hands over a probe. Its request is built later, any number of times.
func (p prober) ask(label string, build func() protocol.Request) {
	p.label, p.build = label, build
	p.emit(p.probe)
}

func (p prober) on(rules ...string) prober {
	p.rules, p.carried = strings.Join(rules, " "), false
	return p
}

func (p prober) expecting(intent string) prober {
	p.intent = intent
	return p
}

// needing adds abilities, separated by spaces.
func (p prober) needing(abilities string) prober {
	if abilities != "" {
		p.needs = strings.Join(slices.Compact(slices.Sorted(strings.FieldsSeq(p.needs+" "+abilities))), " ")
	}
	return p
}

// holdingText needs $bytes if the text is ill-formed.
func (p prober) holdingText(text string) prober {
	if utf8.ValidString(text) {
		return p
	}
	return p.needing(protocol.Bytes)
}

// refusedIf expects a refusal of this code, or else a result.
func (p prober) refusedIf(refused bool, code string) prober {
	if refused {
		return p.expecting(code)
	}
	return p.expecting("")
}

// upTo states a bound on the bytes of the request.
func (p prober) upTo(bytes int) prober {
	p.bytes = bytes
	switch {
	case bytes <= 64<<10:
		p.size = small
	case bytes <= 1<<20:
		p.size = large
	default:
		p.size = huge
	}
	return p
}

// algorithms returns a prober for each digest that the subject has, the default first.
func (p prober) algorithms() []prober {
	all := []prober{p}
	if p.op == protocol.Verify || p.row().NamesAlgorithm {
		all = append(all, p.hashing("sha384"), p.hashing("sha512"))
	}
	return all
}

func (p prober) hashing(algorithm string) prober {
	p.algorithm = algorithm
	return p
}

func (p prober) row() versions.Row {
	row, _ := versions.OfGraph(p.version)
	return row
}

// writing returns a prober that builds the requests of a writer.
func (p prober) writing(op string, version int) prober {
	p.op, p.version = op, version
	return p
}

// holding returns a prober that takes a writer's probes, and asks verify about their results.
func (p prober) holding(op string, version int) prober {
	writer := p.writing(op, version)
	writer.emit = func(written probe) {
		if written.intent != "" || written.needs != p.needs && written.needs != protocol.BigInt {
			return // there is no result, or the tags leave no trace in it
		}
		held := p
		held.probe = written
		mainRule, _, _ := strings.Cut(written.rules, " ")
		held.rules = verifierRules[mainRule] + " " + written.rules
		held.ask(heldNames[op]+" of "+written.label, func() protocol.Request {
			answer := solve(written.build())
			return obj("op", protocol.Verify, "bytes", answer.Bytes, "hash", answer.Hash)
		})
	}
	return writer
}

var heldNames = map[string]string{protocol.EncodeGraph: "an envelope", protocol.Diff: "a record"}

// verifierRules gives the rule by which verify checks each rule of the writers.
var verifierRules = map[string]string{
	"V2": "A5", "V3": "A5", "V4": "A5", "V5": "A5", "V6": "A5", "V7": "A5", "V8": "A5",
	"G2": "A9", "G4": "A8", "D1": "A9", "D2": "A9", "D4": "A10", "D7": "A8", "H3": "A4",
}
