package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/records/keyring"
	"github.com/conform/conform/internal/records/outline"
)

// addWindowFlags adds the flags that say where the dates are which a keyring limits.
func (v *verifyFlags) addWindowFlags(cmd *cobra.Command) {
	textFlag(cmd, &v.windows.StartAt, "start-at", "read a window's start at this JSON `POINTER` into it (default /started_at)")
	textFlag(cmd, &v.windows.Unix, "unix", "read times as integers in `UNIT` since 1970, s or ms, not as RFC 3339")
}

// applyKeyring adds the keys and the limits of --keyring to the options.
func (v *verifyFlags) applyKeyring(cmd *cobra.Command) (err error) {
	switch {
	case v.Keyring != "":
		v.ring, err = keyring.Use(&v.Options, v.Keyring, v.windows)
	case cmd.Name() == "verify" && v.windows != outline.Windows{}:
		return usagef(cmd, "--start-at and --unix need --keyring, since nothing else in verify reads a window")
	}
	return withFlagName(cmd, err)
}

// withFlagName turns the error of an option into the usage error of its flag.
func withFlagName(cmd *cobra.Command, err error) error {
	if wrong, ok := errors.AsType[*outline.OptionError](err); ok {
		return usageError(cmd, fmt.Errorf("--%s: %w", wrong.Option, err))
	}
	return err
}
