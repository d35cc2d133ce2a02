package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"strings"
)

// A file is a source file and the functions in it.
type file struct {
	path, text string
	positions  *token.File
	packageEnd int
	functions  []*function
}

// A function is a declared one, or a literal that initializes a package's variable.
type function struct {
	number    int
	name      string
	results   string
	body      span
	mutations []*mutation
}

// A mutation is an edit, with its place in the build and its name in the list of survivors.
type mutation struct {
	edit
	number, function int
	key              key
	line             int
}

// A key names a mutation by nothing that an edit elsewhere would change.
type key struct{ path, function, change string }

// A catalog numbers the functions and mutations of the files that it is given.
type catalog struct {
	files                []*file
	functions, mutations int
}

func (c *catalog) add(path, text string) error {
	positions := token.NewFileSet()
	tree, err := parser.ParseFile(positions, path, text, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	f := &file{path: path, text: text, positions: positions.File(tree.Pos())}
	f.packageEnd = f.spanOf(tree.Name).end
	var variable string
	ast.Inspect(tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ValueSpec:
			variable = n.Names[0].Name
		case *ast.FuncLit:
			c.addFunction(f, variable, n.Type, n.Body)
			return false
		case *ast.FuncDecl:
			name := n.Name.Name
			if n.Recv != nil {
				name = strings.TrimPrefix(f.textOf(n.Recv.List[0].Type), "*") + "." + name
			}
			c.addFunction(f, name, n.Type, n.Body)
			return false
		}
		return true
	})
	if f.functions != nil {
		c.files = append(c.files, f)
	}
	return nil
}

func (c *catalog) addFunction(f *file, name string, signature *ast.FuncType, body *ast.BlockStmt) {
	fn := &function{number: c.functions, name: name, body: f.spanOf(body)}
	c.functions++
	if signature.Results != nil {
		fn.results = f.textOf(signature.Results)
	}
	e := editor{file: f}
	e.walk(signature, body)
	seen := map[string]int{}
	for _, edit := range e.edits {
		change := f.describe(edit)
		if seen[change]++; seen[change] > 1 {
			change += fmt.Sprintf(" (%d)", seen[change])
		}
		c.mutations++
		line := f.positions.Line(f.positions.Pos(edit.shown.start))
		fn.mutations = append(fn.mutations, &mutation{edit, c.mutations, fn.number, key{f.path, name, change}, line})
	}
	f.functions = append(f.functions, fn)
}

// all returns the mutations in the order of the sources.
func (c *catalog) all() (all []*mutation) {
	for _, f := range c.files {
		for _, fn := range f.functions {
			all = append(all, fn.mutations...)
		}
	}
	return all
}

func (f *file) spanOf(n ast.Node) span {
	return span{f.positions.Offset(n.Pos()), f.positions.Offset(n.End())}
}

func (f *file) tokenAt(at token.Pos, t token.Token) span {
	start := f.positions.Offset(at)
	return span{start, start + len(t.String())}
}

func (f *file) textOf(n ast.Node) string {
	at := f.spanOf(n)
	return f.text[at.start:at.end]
}

// describe shows an edit as «old → new», amid a little of its line.
func (f *file) describe(e edit) string {
	const context, longest = 30, 60
	before := f.text[strings.LastIndexByte(f.text[:e.shown.start], '\n')+1 : e.shown.start]
	old := strings.Join(strings.Fields(f.text[e.shown.start:e.shown.end]), " ")
	if len(old) > longest {
		old = old[:longest] + "…"
	}
	after, _, _ := strings.Cut(f.text[e.shown.end:], "\n")
	after, _, _ = strings.Cut(after, " //")
	return strings.TrimSpace(fmt.Sprintf("%s«%s → %s»%.*s", before[max(0, len(before)-context):], old, e.reads, context, after))
}

// withMutants returns the file with a switch at the start of each function,
// which has a whole copy of the body for each mutation. Line directives make
// the compiler name the mutation in its errors.
func (f *file) withMutants() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s; import %q", f.text[:f.packageEnd], switchPackage)
	done := f.packageEnd
	for _, fn := range f.functions {
		fmt.Fprintf(&out, "%s\nswitch mutant.Enter(%d) {\n", f.text[done:fn.body.start+1], fn.number)
		for _, m := range fn.mutations {
			body := f.text[fn.body.start:m.replaced.start] + m.code + f.text[m.replaced.end:fn.body.end]
			call := "func() " + body + "(); return"
			if fn.results != "" {
				call = "return func() " + fn.results + body + "()"
			}
			fmt.Fprintf(&out, "//line mutant-%d:1\ncase %[1]d: %s\n", m.number, call)
		}
		fmt.Fprintf(&out, "//line unmutated-%s:1\n}\n", fn.name)
		done = fn.body.start + 1
	}
	out.WriteString(f.text[done:])
	return loopHeader.ReplaceAllStringFunc(out.String(), func(header string) string {
		if strings.Contains(header, " range ") {
			return header
		}
		return header + " mutant.Step()"
	})
}

// loopHeader relies on gofmt's layout. A loop that it misses is left to the timeout.
var loopHeader = regexp.MustCompile(`(?m)^\t+for .*\{$`)

func (m *mutation) String() string {
	return fmt.Sprintf("%s:%d %s: %s", m.key.path, m.line, m.key.function, m.key.change)
}
