// Package hidepath empties PATH while a program's packages are initialized.
//
// Godog's initializer runs "go env" from PATH, for a feature that we do not use.
// In a stranger's folder, a go.mod could so make an offline audit fetch a toolchain.
//
// This package goes first: of the packages whose imports are ready, Go initializes
// the one with the least path, and godog must wait for text/template. So it may
// import nothing but os, and only a main package may import it.
package hidepath

import "os"

var path = os.Getenv("PATH")

func init() { set("") }

// Restore puts PATH back.
func Restore() { set(path) }

func set(value string) {
	if path != "" {
		os.Setenv("PATH", value)
	}
}
