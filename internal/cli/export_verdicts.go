package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/overrule/overrule/internal/base/bad"
	"github.com/overrule/overrule/internal/base/words"
	"github.com/overrule/overrule/internal/show/document"
	"github.com/overrule/overrule/internal/show/export"
	"github.com/overrule/overrule/internal/workspace"
)

func (a *app) exportVerdictsCommand() *cobra.Command {
	var f sourceFlags
	var withReplies bool
	cmd := &cobra.Command{
		Use:   "verdicts [FILE...]",
		Short: "Write a table with one row for each verdict, and the run's label and claim",
		Long: `Writes a line for each verdict, and one for each run that has none, as JSONL
or with --format csv. On that file, score and claims give the same figures as on
the study. Given tables of your own, it converts them to this shape.`,
		Example: `  overrule export verdicts | overrule score -
  overrule export verdicts --format csv -o verdicts.csv
  overrule export verdicts --judges strict --with-replies -o replies.jsonl`,
		RunE: func(cmd *cobra.Command, files []string) error {
			encode := export.JSONL
			switch a.chosenFormat() {
			case document.CSV:
				encode = export.CSV
			case document.Markdown:
				return bad.Errorf("verdicts are exported as JSONL, or with --format csv")
			}
			if withReplies && len(files) > 0 {
				return bad.Errorf("--with-replies reads the replies that a study keeps: give no file")
			}
			source, err := a.source(&f, files)
			if err != nil {
				return err
			}
			t, err := a.ws.Verdicts(cmd.Context(), source)
			if err != nil {
				return err
			}
			err = a.write(func(w io.Writer) error {
				if !withReplies {
					return encode(w, t, nil)
				}
				return a.ws.WithReplies(cmd.Context(), t, func(replies *workspace.Replies) error {
					return encode(w, t, replies)
				})
			})
			doc := &document.Document{Warnings: t.Warnings}
			if err == nil && a.writesToFile() {
				doc.Sayf("Wrote the verdicts of %s on %s to %s.",
					words.Counted(len(t.Judges), "judge"), words.Counted(t.Len(), "run"), a.output)
			}
			a.showAside(doc)
			return err
		},
	}
	f.add(cmd)
	cmd.Flags().BoolVar(&withReplies, "with-replies", false,
		"add each verdict's reason and the judge's whole reply")
	return cmd
}
