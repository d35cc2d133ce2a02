package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/conform/conform/internal/dev/testenv"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```")
	prompt       = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*\n(?:>.*\n)*)`)
	continuation = regexp.MustCompile(`(?m)^> ?`)
	localLink    = regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation  = regexp.MustCompile(`[^\w -]`)
	interpreter  = regexp.MustCompile(`\b(python3|node|openssl|sha256sum|git|jq)\b `)
)

func pages(t *testing.T) map[string]string {
	texts := map[string]string{}
	for _, glob := range []string{"*.md", "docs/*.md", "docs/*/*.md", "examples/*.md", "examples/*/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), glob))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts[path] = string(text)
		}
	}
	return texts
}

// TestCommandsInDocs runs each "$ command" of each console block from the top
// folder, with any "> " lines that continue it. What follows is its output, where
// "..." stands for anything. Each page gets a /tmp of its own.
func TestCommandsInDocs(t *testing.T) {
	testenv.Program(t, "sh")
	root := testenv.Root(t)
	for path, text := range pages(t) {
		blocks := consoleBlock.FindAllStringSubmatch(text, -1)
		if blocks == nil {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			scratch := t.TempDir()
			for _, block := range blocks {
				outputs := prompt.Split(block[1], -1)[1:]
				for i, command := range prompt.FindAllStringSubmatch(block[1], -1) {
					for _, program := range interpreter.FindAllStringSubmatch(command[1], -1) {
						testenv.Program(t, program[1])
					}
					cmd := exec.Command("sh", "-c", strings.ReplaceAll(continuation.ReplaceAllString(command[1], ""), "/tmp/", scratch+"/"))
					cmd.Dir, cmd.Env = root, append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1")
					out, err := cmd.CombinedOutput()
					got := strings.TrimSuffix(strings.ReplaceAll(string(out), scratch+"/", "/tmp/"), "\n") + "\n"
					if err != nil || !outputPattern(outputs[i]).MatchString(got) {
						t.Errorf("$ %sgave (%v):\n%.4000s\nbut the page shows:\n%s", command[1], err, got, outputs[i])
					}
				}
			}
		})
	}
}

func outputPattern(shown string) *regexp.Regexp {
	pattern := ""
	for line := range strings.Lines(shown) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*")
		}
	}
	return regexp.MustCompile(`\A` + pattern + `\n*\z`)
}

func TestLinksInDocs(t *testing.T) {
	texts := pages(t)
	for path, text := range texts {
		for _, link := range localLink.FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			if _, err := os.Stat(target); err != nil || link[2] != "" && !hasAnchor(texts[target], link[2]) {
				t.Errorf("%s has the link %s, which leads nowhere", path, link[0][1:])
			}
		}
	}
}

// hasAnchor spells each heading of a page as GitHub does in a link.
func hasAnchor(page, anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(page, -1), func(h []string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
	})
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for commands := newRoot().Commands(); len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		if cmd := commands[0]; !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
	}
}

func TestTheFormatsExampleIsTheRecord(t *testing.T) {
	root := testenv.Root(t)
	page := pages(t)[filepath.Join(root, "docs", "format.md")]
	t.Chdir(filepath.Join(root, "examples", "worked"))
	record := call(t, "diff", "declared.json", "observed.json", "--window", "window.json").stdout
	if record == "" || !strings.Contains(strings.ReplaceAll(page, "\n", ""), "```json"+record+"```") ||
		!strings.Contains(page, fmt.Sprintf("%x", sha256.Sum256([]byte(record)))) {
		t.Errorf("format.md does not show these bytes and their hash: %s", record)
	}
}
