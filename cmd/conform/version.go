package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/nfc"
	"github.com/conform/conform/internal/release"
	"github.com/conform/conform/internal/suite/corpus"
	"github.com/conform/conform/internal/suite/protocol"
)

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the versions of the tool, the suite, the protocol and Unicode",
		Example: "  conform version",
		Args:    exactArgs(),
		RunE: func(*cobra.Command, []string) error {
			all, err := corpus.Embedded()
			if err != nil {
				return err
			}
			version, digest := all.Identity()
			return files.WriteBytes("-", fmt.Appendf(nil, "conform %s\nsuite %s, %d cases, digest %s\nprotocol %d\nUnicode %s\n",
				release.Version, version, len(all.Cases), digest, protocol.Version, nfc.Version))
		},
	}
}
