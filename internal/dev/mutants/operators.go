package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"strconv"
)

// A span is a range of bytes in a source file.
type span struct{ start, end int }

// An edit is one mutation. It reads as "shown becomes reads", but the code that
// is built may say more, to keep precedence and to leave no variable unused.
type edit struct {
	shown    span
	reads    string
	replaced span
	code     string
}

// swaps gives what each operator becomes: a comparison is negated and has its
// boundary moved, and any other turns into its opposite.
var swaps = map[token.Token][]token.Token{
	token.EQL: {token.NEQ}, token.NEQ: {token.EQL},
	token.LSS: {token.GEQ, token.LEQ}, token.LEQ: {token.GTR, token.LSS},
	token.GTR: {token.LEQ, token.GEQ}, token.GEQ: {token.LSS, token.GTR},
	token.LAND: {token.LOR}, token.LOR: {token.LAND},
	token.ADD: {token.SUB}, token.SUB: {token.ADD},
	token.MUL: {token.QUO}, token.QUO: {token.MUL}, token.REM: {token.MUL},
	token.AND: {token.OR}, token.OR: {token.AND}, token.SHL: {token.SHR}, token.SHR: {token.SHL},
	token.ADD_ASSIGN: {token.SUB_ASSIGN}, token.SUB_ASSIGN: {token.ADD_ASSIGN},
	token.MUL_ASSIGN: {token.QUO_ASSIGN}, token.QUO_ASSIGN: {token.MUL_ASSIGN},
	token.AND_ASSIGN: {token.OR_ASSIGN}, token.OR_ASSIGN: {token.AND_ASSIGN},
	token.INC: {token.DEC}, token.DEC: {token.INC},
	token.BREAK: {token.CONTINUE}, token.CONTINUE: {token.BREAK},
}

// An editor collects the edits of one function. It knows no types: the
// compiler throws out what makes no sense, such as a difference of strings.
type editor struct {
	*file
	edits []edit
}

// walk visits the body of a function of the given type.
func (e *editor) walk(signature *ast.FuncType, body *ast.BlockStmt) {
	ast.Inspect(body, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncLit:
			e.walk(n.Type, n.Body)
			return false
		case *ast.ReturnStmt:
			e.dropError(signature, n)
		case ast.Expr:
			e.expression(n)
		case ast.Stmt:
			e.statement(n)
		}
		return true
	})
}

func (e *editor) expression(expression ast.Expr) {
	switch n := expression.(type) {
	case *ast.BinaryExpr:
		for _, op := range swaps[n.Op] {
			code := fmt.Sprintf("((%s) %s (%s))", e.textOf(n.X), op, e.textOf(n.Y))
			e.edits = append(e.edits, edit{e.tokenAt(n.OpPos, n.Op), op.String(), e.spanOf(n), code})
		}
		if n.Op == token.LAND || n.Op == token.LOR {
			for _, operand := range []ast.Expr{n.X, n.Y} {
				if chain, ok := operand.(*ast.BinaryExpr); !ok || chain.Op != n.Op {
					e.force(operand, n.Op == token.LAND)
				}
			}
		}
	case *ast.UnaryExpr:
		if n.Op == token.NOT || n.Op == token.SUB {
			e.replace(e.tokenAt(n.OpPos, n.Op), "")
		}
	case *ast.BasicLit:
		if value, err := strconv.ParseInt(n.Value, 0, 64); err == nil {
			for _, other := range []int64{value + 1, value - 1} {
				e.edits = append(e.edits, edit{e.spanOf(n), fmt.Sprint(other), e.spanOf(n), fmt.Sprintf("(%d)", other)})
			}
		}
	case *ast.Ident:
		if n.Name == "true" || n.Name == "false" {
			e.replace(e.spanOf(n), strconv.FormatBool(n.Name == "false"))
		}
	}
}

func (e *editor) statement(statement ast.Stmt) {
	switch n := statement.(type) {
	case *ast.AssignStmt:
		e.swap(n.TokPos, n.Tok)
	case *ast.IncDecStmt:
		e.swap(n.TokPos, n.Tok)
	case *ast.BranchStmt:
		e.swap(n.TokPos, n.Tok)
	case *ast.IfStmt:
		e.force(n.Cond, true)
		e.force(n.Cond, false)
	case *ast.SwitchStmt:
		for _, clause := range n.Body.List {
			for _, condition := range clause.(*ast.CaseClause).List {
				if n.Tag == nil {
					e.force(condition, false)
				}
			}
		}
	case *ast.BlockStmt:
		e.removeEach(n.List)
	case *ast.CaseClause:
		e.removeEach(n.Body)
	}
}

func (e *editor) replace(at span, code string) {
	e.edits = append(e.edits, edit{at, code, at, code})
}

func (e *editor) swap(at token.Pos, op token.Token) {
	for _, other := range swaps[op] {
		e.replace(e.tokenAt(at, op), other.String())
	}
}

// force gives a condition one value, without evaluating it.
func (e *editor) force(condition ast.Expr, value bool) {
	format := "(false && (%s))"
	if value {
		format = "(true || (%s))"
	}
	at := e.spanOf(condition)
	e.edits = append(e.edits, edit{at, strconv.FormatBool(value), at, fmt.Sprintf(format, e.textOf(condition))})
}

// removeEach removes, one at a time, the simple statements that declare nothing.
func (e *editor) removeEach(statements []ast.Stmt) {
	for _, statement := range statements {
		switch n := statement.(type) {
		case *ast.ExprStmt, *ast.IncDecStmt, *ast.BranchStmt, *ast.ReturnStmt:
		case *ast.AssignStmt:
			if n.Tok == token.DEFINE {
				continue
			}
		default:
			continue
		}
		at := e.spanOf(statement)
		e.edits = append(e.edits, edit{at, "", at, "if false { " + e.textOf(statement) + " }"})
	}
}

// dropError returns nil in place of an error, or of a pointer that stands for one.
func (e *editor) dropError(signature *ast.FuncType, statement *ast.ReturnStmt) {
	if len(statement.Results) == 0 || len(statement.Results) != signature.Results.NumFields() {
		return
	}
	last := statement.Results[len(statement.Results)-1]
	switch e.textOf(signature.Results.List[len(signature.Results.List)-1].Type) {
	case "error", "*Refusal", "*fault":
		if at := e.spanOf(last); e.textOf(last) != "nil" {
			code := "if false { " + e.textOf(statement) + " }; " + e.text[e.spanOf(statement).start:at.start] + "nil"
			e.edits = append(e.edits, edit{at, "nil", e.spanOf(statement), code})
		}
	}
}
