package main

import (
	"testing"

	"github.com/spf13/cobra"
)

func TestAFlagNeverDropsAValue(t *testing.T) {
	call(t, "encode", "-", "--output", "a", "--output", "b").expect(t, 2, "--output", "given twice")
	call(t, "version", "--max-memory", "1GiB", "--max-memory", "2GiB").expect(t, 2, "--max-memory", "given twice")
	call(t, "version", "--max-memory", "1GiB", "--max-memory", "1GiB").expect(t, 0)
	call(t, "run", "--output", "--url=http://127.0.0.1/").expect(t, 2, "is a variable empty?")
	call(t, "run", "--skip", "--", "conform", "serve").expect(t, 2, "is a variable empty?")

	var list []string
	cmd := new(cobra.Command)
	listFlag(cmd, &list, "list", "")
	guardFlags(cmd)
	if err := cmd.ParseFlags([]string{"--list", "a,b", "--list", "c"}); err != nil || len(list) != 3 {
		t.Errorf("a list gives %q, %v", list, err)
	}
}
