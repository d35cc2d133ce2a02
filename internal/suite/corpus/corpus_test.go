package corpus

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/conform/conform/internal/jsontree"
	"github.com/conform/conform/internal/suite"
)

func embedded(t *testing.T) *Corpus {
	c, err := Embedded()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestRulesAreDefinedAndCited(t *testing.T) {
	format, err := os.ReadFile("../../../docs/format.md")
	if err != nil {
		t.Fatal(err)
	}
	cited := map[string]int{}
	for _, c := range embedded(t).Cases {
		for _, rule := range c.Rules {
			cited[rule]++
		}
	}
	for _, m := range regexp.MustCompile(`(?m)^[-|] \*\*([A-Z][0-9]+)\*\*`).FindAllSubmatch(format, -1) {
		rule := string(m[1])
		if cited[rule] < 3 && rule != "G6" {
			t.Errorf("%s is cited by only %d cases", rule, cited[rule])
		}
		delete(cited, rule)
	}
	for rule := range cited {
		t.Errorf("%s is cited, but docs/format.md does not define it", rule)
	}
}

func TestEachVectorHasItsOwnRequest(t *testing.T) {
	request := regexp.MustCompile(`(?m)^  "request": (.*),$`)
	first := map[string]string{}
	for _, c := range embedded(t).Stored().Cases {
		m := request.FindStringSubmatch(c.Text())
		if m == nil {
			continue
		}
		if other, seen := first[m[1]]; seen {
			t.Errorf("%s repeats the request of %s", c.Name, other)
		}
		first[m[1]] = c.Name
	}
	if scenarios := len(embedded(t).Stored().Cases) - len(first); len(first) < 600 || scenarios < 100 {
		t.Errorf("only %d vectors and %d scenarios", len(first), scenarios)
	}
}

func TestFilesAreASCII(t *testing.T) {
	vectors, _ := filepath.Glob("../../../vectors/*.json")
	features, _ := filepath.Glob("../../../features/*.feature")
	for _, path := range slices.Concat(vectors, features) {
		text, err := os.ReadFile(path)
		if err != nil || slices.ContainsFunc(text, func(c byte) bool { return c > '~' || c < ' ' && c != '\n' }) {
			t.Errorf("%s is not plain ASCII (%v)", path, err)
		}
	}
}

func TestJoin(t *testing.T) {
	vector := func(name, key string) *Corpus {
		v := suite.Vector{Name: name, Request: jsontree.Obj("op", "encode_value", "value", jsontree.Obj(key, nil))}
		return &Corpus{Cases: []suite.Case{v.Case()}}
	}
	all := embedded(t)
	joined, err := Join(vector("z", "a"), all, vector("z", "a"), all.Stored())
	if err != nil || len(joined.Cases) != len(all.Cases)+1 || !joined.Embedded {
		t.Fatalf("want the suite and one more case (%v)", err)
	}
	if last := joined.Cases[len(all.Stored().Cases)]; last.Name != "z" {
		t.Errorf("the last stored case is %s", last.Name)
	}
	if version, _ := joined.Identity(); version != "custom" {
		t.Errorf("with one more case it is still suite %s", version)
	}
	if _, err := Join(vector("z", "a"), vector("z", "b")); err == nil {
		t.Error("one name stands for two cases")
	}
}
