package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/conform/conform/internal/suite/adapter"
	"github.com/conform/conform/internal/suite/protocol"
)

// culprit is a vector, and trigger is what only its request holds among those of someCases.
const (
	someCases = "value/refusal/*"
	culprit   = "value/refusal/tuple"
	trigger   = `"value":{"k":{"$opaque":"tuple"}}`
)

// unruly is the program "unruly HABIT [FILE]": the reference, but for one habit.
func unruly() {
	habit := os.Args[1]
	switch habit {
	case "sleep":
		time.Sleep(time.Minute)
		return
	case "always-fail":
		os.Exit(1)
	case "no-flush":
		io.Copy(io.Discard, os.Stdin)
		return
	case "no-restart":
		if _, err := os.Stat(os.Args[2]); err == nil {
			fmt.Fprintln(os.Stderr, "the port is taken")
			os.Exit(1)
		}
		os.WriteFile(os.Args[2], nil, 0o666)
	case "parent", "hung-parent":
		child := exec.Command(os.Args[0], "sleep")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		child.Start()
		os.WriteFile(os.Args[2], fmt.Appendln(nil, os.Getpid(), child.Process.Pid), 0o666)
	}
	for lines := bufio.NewReader(os.Stdin); ; {
		request, err := protocol.ReadLine(lines)
		if err != nil {
			break
		}
		os.Stdout.Write(append(misanswer(habit, request), '\n'))
		if habit == "deaf" {
			time.Sleep(time.Minute)
		}
	}
	switch habit {
	case "fail-after":
		os.Exit(1)
	case "parent":
		time.Sleep(time.Minute)
	}
}

func misanswer(habit string, request []byte) []byte {
	answer := adapter.Answer(request)
	id, _, _ := bytes.Cut(answer, []byte(","))
	replace := func(old, new string) []byte { return bytes.ReplaceAll(answer, []byte(old), []byte(new)) }
	switch describing := bytes.Contains(request, []byte(`"describe"`)); {
	case describing && habit == "typo":
		return replace(`"bigint"`, `"big_int"`)
	case describing && habit == "idle":
		return fmt.Appendf(id, `,"name":"idle","version":"0","ops":[],"features":[],"schema_versions":[]}`)
	case describing && habit == "modest":
		return fmt.Appendf(id, `,"name":"\u001b[2J","version":"0","ops":["diff"],"features":[],"schema_versions":[3]}`)
	case describing:
		return answer
	case habit == "hang-always" || habit == "hung-parent":
		time.Sleep(time.Minute)
	case habit == "chatty":
		fmt.Fprintln(os.Stderr, strings.Repeat("log ", 1<<15))
		return append(answer, '\r')
	case habit == "modest":
		return replace(`"code":"`, `"code":"other.`)
	case habit == "slash":
		return replace("/", `\\/`)
	case habit == "hash":
		return replace(`"hash":"`, `"hash":"0`)
	}
	if !bytes.Contains(request, []byte(trigger)) {
		return answer
	}
	fmt.Fprintln(os.Stderr, "last words\x1b[2J")
	switch habit {
	case "crash", "no-restart":
		os.Exit(3)
	case "hang":
		time.Sleep(time.Minute)
	case "close":
		os.Stdout.Close()
		time.Sleep(time.Minute)
	case "garbage":
		return []byte("debug \x1b]0;title\a")
	case "after":
		return append(answer, "\ndone"...)
	case "before":
		return append([]byte("debug \x1b]0;title\a\n"), answer...)
	case "wrong-id":
		return replace(string(id), `{"id":-1`)
	case "oversized":
		return bytes.Repeat([]byte("x"), protocol.MaxMessage+100)
	case "error":
		return fmt.Appendf(id, `,"error":"cannot \u001b[31m"}`)
	case "both":
		return replace(`"refusal"`, `"bytes":"{}","refusal"`)
	case "empty":
		return append(id, '}')
	case "accept":
		return fmt.Appendf(id, `,"bytes":"{}"}`)
	case "code":
		return replace("label_value", "label_key")
	}
	return answer
}
