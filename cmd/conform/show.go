package main

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/conform/conform/internal/files"
	"github.com/conform/conform/internal/records/show"
)

func newShow() *cobra.Command {
	var v verifyFlags
	var out show.Writer
	cmd := &cobra.Command{
		Use:   "show RECORD",
		Short: "Say what a diff record means",
		Long: `Show lists a diff record's findings (drift, changed signs, dead authority), then
its coverage and its window. With --format html it also draws the edges.

RECORD is any path that verify reads, or a name that it prints, such as log.jsonl:7
or q3.zip/r.json. If that holds several records, they are shown one after another.

It makes verify's checks first, and refuses a record that fails them with status 1.
But a record needs no hash to be shown, and one that is signed is shown without
its key too, with status 2. Drift does not change the status.`,
		Example: `  conform show record.json
  conform show 2026.zip/10.jsonl.gz:7
  conform show answer.json --record-at /result/structuredContent/bytes
  conform show record.json --format html --output record.html`,
		Args: exactArgs("RECORD"),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, line := show.SplitLine(&v.host, args[0])
			v.Paths = []string{path}
			if err := v.check(cmd); err != nil {
				return err
			}
			r, err := show.NewReader(v.Options, line)
			if err != nil {
				return err
			}
			defer r.Close()
			if err := v.checkReplaced(r.Audit); err != nil {
				return err
			}
			return showEach(cmd, r, &out, v.output)
		},
	}
	v.addEvidenceFlags(cmd)
	formatFlag(cmd, &out.Format, show.Formats)
	return cmd
}

// showEach writes the records that can be shown, and names the others on stderr.
func showEach(cmd *cobra.Command, r *show.Reader, out *show.Writer, output string) error {
	var refused, unread int
	status := func() error {
		switch {
		case unread > 0:
			return errors.New("") // status 2, with nothing more to say
		case refused > 0:
			return errReported
		}
		return nil
	}
	err := files.Write(output, func(w io.Writer) error {
		out.W = w
		err := r.Each(cmd.Context(), func(s *show.Summary, err error) error {
			switch refusal, ok := errors.AsType[*show.Error](err); {
			case err == nil:
			case !ok:
				unread++
			case !refusal.Envelope: // which is no fault if there are records too
				refused++
			}
			exitStatus(err) // prints it
			if s == nil {
				return nil
			}
			return out.Add(s)
		})
		if err != nil || out.Count == 0 {
			return cmp.Or(err, status(), error(errReported)) // so that no file is left
		}
		return out.Close()
	})
	return cmp.Or(err, status())
}
