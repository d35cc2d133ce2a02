package display

import (
	"os/exec"
	"testing"
)

var shellWords = []struct{ why, word, posix, cmd, powerShell string }{
	{"a flag", "--trim-newline", "--trim-newline", "--trim-newline", "--trim-newline"},
	{"a case", "value/key/a-1.b", "value/key/a-1.b", "value/key/a-1.b", "value/key/a-1.b"},
	{"a Windows path", `.\build\adapter.exe`, `'.\build\adapter.exe'`, `.\build\adapter.exe`, `.\build\adapter.exe`},
	{"a space", `C:\Program Files\a.exe`, `'C:\Program Files\a.exe'`, `"C:\Program Files\a.exe"`, `"C:\Program Files\a.exe"`},
	{"a script block to PowerShell", "-d=@{record}", "-d=@{record}", `"-d=@{record}"`, `"-d=@{record}"`},
	{"an array to PowerShell", "v1,float", "v1,float", `"v1,float"`, `"v1,float"`},
	{"two words to PowerShell", "-Dfile.encoding", "-Dfile.encoding", `"-Dfile.encoding"`, `"-Dfile.encoding"`},
	{"two words to bash", "{a,b}", "'{a,b}'", `"{a,b}"`, `"{a,b}"`},
	{"nothing", "", "''", `""`, `""`},
	{"operators", "a&b|c", "'a&b|c'", `"a&b|c"`, `"a&b|c"`},
	{"variables", "$a's %b%", `'$a'\''s %b%'`, `^"$a's ^%b^%^"`, `'$a''s %b%'`},
	{"quotes", `a\"&"`, `'a\"&"'`, `^"a\\\^"^&\^"^"`, `'a\"&"'`},
	{"a last backslash", `my dir\`, `'my dir\'`, `^"my dir\\^"`, `'my dir\'`},
	{"a curly quote, which PowerShell takes for a plain one", "$’", "'$’'", `^"$’^"`, "'$’’'"},
	{"a control character", "a\x1b", `$'a\033'`, `"a<U+001B>"`, `"a<U+001B>"`},
}

func TestShellWord(t *testing.T) {
	for _, test := range shellWords {
		for s, want := range map[shell]string{posix: test.posix, cmdExe: test.cmd, powerShell: test.powerShell} {
			if got := s.word(test.word); got != want {
				t.Errorf("%s, in shell %d: got %s, want %s", test.why, s, got, want)
			}
		}
	}
}

func TestBashReadsWordsBack(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	for _, test := range shellWords {
		if out, err := exec.Command("bash", "-c", "printf '<%s>' "+posix.word(test.word)).Output(); string(out) != "<"+test.word+">" {
			t.Errorf("%s: got %q and %v", test.why, out, err)
		}
	}
}

func TestShellOfTheUser(t *testing.T) {
	for _, test := range []struct{ goos, set, want string }{
		{"linux", "PROMPT", `'my conform' "$URL"`},
		{"windows", "MSYSTEM", `'my conform' "$URL"`},
		{"windows", "PROMPT", `"my conform" "%URL%"`},
		{"windows", "PSModulePath", `& "my conform" "$env:URL"`},
	} {
		s := shellOf(test.goos, func(name string) string { return map[string]string{test.set: "set"}[name] })
		if got := s.program("my conform") + " " + s.variable("URL"); got != test.want {
			t.Errorf("on %s with %s: got %s, want %s", test.goos, test.set, got, test.want)
		}
	}
}
