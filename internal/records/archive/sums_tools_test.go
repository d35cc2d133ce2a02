package archive

import (
	"regexp"
	"strings"
	"testing"
)

const (
	abcBase64 = "ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0="
	table     = "\nAlgorithm       Hash       Path\n---------       ----       ----\n"
)

var upper = strings.ToUpper(abc)

var printed = map[string]string{ // what a tool prints for one file, and the name in it
	"SHA256 hash of a (1).json:\n" + abc + "\nCertUtil: -hashfile command completed successfully.\n":                           "a (1).json",
	"SHA256 hash of file a.json:\n" + regexp.MustCompile(`..`).ReplaceAllString(abc, "$0 ") + "\nCertUtil: -hashfile\n":        "a.json",
	"SHA256-Hash von C:\\a.json:\n" + abc + "\nCertUtil: -hashfile-Befehl wurde erfolgreich ausgef\xfchrt.\n":                  "-",
	"SHA256 的 a.json 哈希:\n" + abc + "\nCertUtil: -hashfile 命令成功完成。\n":                                                          "-",
	table + "SHA256          " + upper + "       C:\\My Files\\a.json   \n\n":                                                  `C:\My Files\a.json`,
	table + "SHA256          " + upper + "       C:\\Users\\...\n":                                                             "-",
	"\n\nAlgorithm : SHA256\nHash      : " + upper + "\nPath      : C:\\a.json\n\n":                                            `C:\a.json`,
	"Algorithm : SHA256\nHash      : " + upper[:40] + "\n            " + upper[40:] + "\nPath      : C:\\a\n            .json": `C:\a.json`,
	abc + " *stdin":                  "-", // openssl dgst -r
	abc + "   a.json":                " a.json",
	abcBase64:                        "",
	"sha256-" + abcBase64:            "",
	abcBase64 + "  a.json":           "a.json", // cksum --base64 --untagged
	"SHA256 (a.json) = " + abcBase64: "a.json",
	"SHA2-256(a.json)= " + regexp.MustCompile(`(..)\B`).ReplaceAllString(abc, "$1:"): "a.json", // openssl dgst -c
}

func TestWhatToolsPrint(t *testing.T) {
	for text, name := range printed {
		got, err := parse(strings.ReplaceAll(text, "\n", "\r\n"))
		if err != nil || len(got) != 1 || got[0].Hash != abc || got[0].Name != name {
			t.Errorf("parse(%q) = %+v, %v", text, got, err)
		}
		if twice, err := parse(text + "\n" + text); name != "-" && (err != nil || len(twice) != 2) {
			t.Errorf("twice %q: got %+v, %v", text, twice, err)
		}
	}
}

func TestWrappedBase64(t *testing.T) {
	const text = "3a81oZNherrMQXNJriBBMRLm+k6JqX6iCp7u5ktV05ohkpkqJ0/BqDa6PCOj/uu9RU1EI2Q86A4qmslPpUyknw=="
	for _, width := range []int{64, 76} {
		if got, err := parse(text[:width] + "\n" + text[width:] + "\n"); err != nil || len(got) != 1 || got[0].Hash != HashOf("sha512", []byte("abc")) {
			t.Errorf("at %d: got %+v, %v", width, got, err)
		}
	}
}

func TestListsThatCannotBeRead(t *testing.T) {
	row := "SHA256 " + upper + " C:\\Users\\...\n"
	for _, text := range []string{
		table + row + row,
		table + "SHA512 " + upper + "... a.json\n",
		"-----BEGIN PGP SIGNED MESSAGE-----\n" + abc,
		"path,sha256\na.json," + abc,
		"SHA512/256 (a.json) = " + abc,
		"SHA256 hash of a.json:\nCertUtil: -hashfile\n",
		"CertUtil: -hashfile command FAILED: 0x2\n",
		"Algorithm : SHA256\nPath      : a.json\n",
		"g" + abc[1:],
	} {
		if _, err := parse(text); err == nil {
			t.Errorf("parse(%q): got %v", text, err)
		}
	}
}
